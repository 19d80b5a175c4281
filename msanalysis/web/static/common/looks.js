// How the user likes the page to look: light or dark, and which boards are zoomed.

import { $ } from "./dom.js";
import { Part } from "./store.js";

const looks = await Part.load("looks", { theme: "", zoomed: ["field", "drilled"] });
const zooms = [...document.querySelectorAll("[data-zooms]")];

function draw() {
  document.documentElement.dataset.theme = looks.state.theme;
  for (const box of zooms) {
    box.checked = looks.state.zoomed.includes(box.dataset.zooms);
    $(box.dataset.zooms).classList.toggle("zoomed", box.checked);
  }
}

export function setUp() {
  $("theme").onclick = () => {
    const isDark = looks.state.theme
      ? looks.state.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    looks.change({ theme: isDark ? "light" : "dark" });
  };
  for (const box of zooms) {
    box.onchange = () =>
      looks.change({ zoomed: zooms.filter(({ checked }) => checked).map(({ dataset }) => dataset.zooms) });
  }
  looks.onChange(draw);
  draw();
}
