// The four views, and the theme.

import * as analyse from "./analyse/view.js";
import { $, call, remember, showError } from "./common/api.js";
import * as play from "./play/view.js";
import * as review from "./review/view.js";

function route() {
  const view = /^#(play|watch|review)/.exec(location.hash)?.[1] ?? "analyse";
  for (const name of ["analyse", "review", "play", "watch"]) $(`to-${name}`).ariaCurrent = name === view ? "page" : null;
  $("analyse").hidden = view !== "analyse";
  $("review").hidden = view !== "review";
  $("play").hidden = view !== "play" && view !== "watch";
  play.leave();
  if (view === "analyse") analyse.enter();
  else if (view !== "review") play.enter(view === "watch");
}

const root = document.documentElement;
root.dataset.theme = remember("localStorage", "theme") ?? "";
$("theme").onclick = () => {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  remember("localStorage", "theme", root.dataset.theme);
};
$("error").onclick = () => showError(null);

try {
  const info = await call("info");
  analyse.setUp(info);
  review.setUp();
  play.setUp(info, review.open);
  addEventListener("hashchange", route);
  route();
} catch (error) {
  showError(error.message);
}
