// The one message that the page shows over its views. It goes at the user's next action.

import { $ } from "./dom.js";

const NOTICE_MS = 8000;
let fading;

function show(error, notice) {
  clearTimeout(fading);
  $("error").textContent = error;
  $("said").textContent = notice;
  $("message").hidden = !error && !notice;
}

export const clearMessage = () => show("", "");
export const showError = (text) => show(text, "");

export function showNotice(text) {
  show("", text);
  fading = setTimeout(clearMessage, NOTICE_MS);
}

// A click into a text field is no action: the message may say what to correct there.
addEventListener(
  "click",
  (event) => {
    if (event.isTrusted && event.target.closest?.("button, a, [data-cell]")) clearMessage();
  },
  true,
);
addEventListener("keydown", (event) => event.key === "Escape" && clearMessage());
