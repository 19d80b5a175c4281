// Starts the page, and shows the view that the address names.

import * as analyse from "./analyse/view.js";
import { $ } from "./common/dom.js";
import { onDropOrPaste } from "./common/files.js";
import * as looks from "./common/looks.js";
import { clearMessage } from "./common/messages.js";
import { tidy } from "./common/shelf.js";
import { currentView } from "./common/views.js";
import * as drill from "./drill/view.js";
import * as play from "./play/view.js";
import * as coach from "./review/coach.js";
import * as review from "./review/view.js";

// A view has setUp(), enter(), and take(items) for what is dropped or pasted on it.
const VIEWS = { analyse, review, coach, drill, play, watch: play };

function enter() {
  const name = currentView();
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.id === `to-${name === "coach" ? "review" : name}` ? "page" : null;
  }
  for (const main of document.querySelectorAll("main")) main.hidden = VIEWS[main.id] !== VIEWS[name];
  clearMessage();
  VIEWS[name].enter();
}

for (const part of [looks, ...new Set(Object.values(VIEWS))]) part.setUp();
$("message-close").onclick = clearMessage;
onDropOrPaste((items) => VIEWS[currentView()].take(items));
addEventListener("hashchange", enter);
addEventListener("serverisback", enter);
enter();
tidy();
