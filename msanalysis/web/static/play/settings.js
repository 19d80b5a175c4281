// The form for a new game. Changing a setting starts a game only if none is in progress.

import { $, element } from "../common/api.js";

const SIZE = ["game-rows", "game-cols", "game-mines"];
let info, shown;

export function chosen() {
  const [rows, cols, mines] = SIZE.map((id) => $(id).valueAsNumber);
  return { mode: $("mode").value, rows, cols, mines, bias: $("bias-field").hidden ? 0 : $("bias").valueAsNumber };
}

function describe() {
  const size = SIZE.map((id) => $(id).value).join();
  $("preset").value = Object.keys(info.presets).find((name) => info.presets[name].join() === size) ?? "custom";
  $("rule").textContent = info.modes[$("mode").value];
  $("bias-field").hidden = !["harsh", "lenient"].includes($("mode").value);
  $("bias-shown").value = $("bias").value;
  $("pending").hidden = !shown || JSON.stringify(chosen()) === shown;
}

function setSize(size) {
  if (size) [$("game-rows").value, $("game-cols").value, $("game-mines").value] = size;
}

export function show({ mode, bias, position }) {
  [$("mode").value, $("bias").value] = [mode, bias];
  setSize([position.grid.length, position.grid[0].length, position.mines]);
  describe();
  shown = JSON.stringify(chosen());
  describe();
}

export function setUp(serverInfo, start, isInProgress) {
  info = serverInfo;
  const changed = () => {
    describe();
    if (!isInProgress()) start();
  };
  $("preset").append(...[...Object.keys(info.presets), "custom"].map((value) => element("option", { value }, value)));
  setSize(info.presets.beginner);
  describe();
  $("preset").onchange = () => {
    setSize(info.presets[$("preset").value]);
    if ($("preset").value !== "custom") changed();
  };
  $("mode").onchange = $("bias").onchange = changed;
  for (const id of ["bias", ...SIZE]) $(id).oninput = describe;
  $("settings").onsubmit = (event) => {
    event.preventDefault();
    start();
  };
}
