// Changing the position by hand: brushes and keys, the size, the total and the variant.

import { gridOf, isHidden, isSame, mapped, sizeOf, symbolAt, symbolsOf } from "../board/symbols.js";
import { $, element, isTyping } from "../common/dom.js";
import { limits } from "../common/info.js";
import { showError } from "../common/messages.js";
import { VariantPicker, fieldsOf, wordsOf } from "../common/variants.js";
import { currentView } from "../common/views.js";
import { analyse, change, redo, sheet, undo } from "./history.js";
import { readLayoutAs } from "./intake.js";

const BRUSHES = [
  ["", "Explain"],
  ["?", "Hidden"],
  ["*", "Mine"],
  ["F", "Flag"],
  ["s", "Safe"],
  ["~", "Hole"],
  ...[..."0123456789"].map((n) => [n, n]),
];
const KEYS = { x: "?", h: "?", Delete: "?", Backspace: "?", m: "*", f: "F" };
const LONG_CLUE = /^\d+(\+\d+)*$/;
let picker;

// After such an edit the position is no longer one of its layout, nor the moment before a click.
function edit(changes, more = {}) {
  const { position, playable } = sheet();
  const note = playable && `This edit leaves the ${playable.level ? "level" : "layout"} behind. Undo brings it back.`;
  change({
    position: { ...position, clicked: null, history: [], ...changes },
    playable: null,
    step: null,
    note,
    ...more,
  });
}

// Whether the symbol is only a player's mark on a hidden cell, which changes nothing that the board has told.
function isMark(cell, symbol) {
  const { layout, level } = sheet().playable ?? {};
  const mines = layout?.grid ?? level?.solution;
  return isHidden(symbol) || (symbol === "*" && Boolean(mines) && symbolAt(mines, cell) === "*");
}

export function write(cell, symbol) {
  const { position, shot } = sheet();
  const grid = mapped(position.grid, (old, place) => (isSame(place, cell) ? symbol : old));
  const unsure = sheet().unsure?.filter((other) => !isSame(other, cell));
  const old = symbolAt(position.grid, cell);
  // Correcting another cell of a screenshot does not change which one was clicked.
  const clicked = isSame(position.clicked, cell) ? null : position.clicked;
  if (old === symbol && unsure?.length === sheet().unsure?.length) return;
  if (isMark(cell, old) && isMark(cell, symbol)) change({ position: { ...position, grid, clicked }, unsure });
  else edit({ grid, title: null, clicked: shot ? clicked : null }, { unsure });
}

const startAfresh = (grid) =>
  edit({ grid, title: null }, { shot: null, unsure: null, assumed: null, warnings: null, fields: null });

function resize() {
  const rows = $("rows").valueAsNumber;
  const cols = $("cols").valueAsNumber;
  if (![rows, cols].every((side) => Number.isInteger(side) && side >= 1 && side <= limits.side)) {
    draw();
    return showError(`A board here has 1 to ${limits.side} cells a side.`);
  }
  const old = symbolsOf(sheet().position.grid);
  startAfresh(
    gridOf(Array.from({ length: rows }, (_, r) => Array.from({ length: cols }, (_, c) => old[r]?.[c] ?? "?"))),
  );
}

function setTotal() {
  const { position } = sheet();
  if (!/^\d*$/.test($("total").value)) {
    draw();
    return showError("The mine total is a whole number, or empty if it is not known.");
  }
  edit({
    mines: $("total").value === "" ? null : $("total").valueAsNumber,
    clicked: position.clicked,
    history: position.history,
  });
}

function setVariant(words) {
  if (sheet().playable?.layout) readLayoutAs(words).then(draw);
  else edit(fieldsOf(words));
}

function undoKeys(event) {
  if (currentView() !== "analyse" || !(event.ctrlKey || event.metaKey) || isTyping(event)) return;
  const act = { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
  if (act) event.preventDefault();
  act?.();
}

function draw() {
  const { position, trust } = sheet();
  const { past, future, brush } = analyse.state;
  [$("rows").value, $("cols").value, $("total").value] = [...sizeOf(position.grid), position.mines ?? ""];
  $("trust").checked = Boolean(trust);
  $("undo-edit").disabled = !past.length;
  $("redo-edit").disabled = !future.length;
  for (const button of $("brushes").children) button.ariaPressed = `${button.value === brush}`;
  if (document.activeElement !== $("long-clue")) $("long-clue").value = brush.length > 1 ? brush : "";
  picker.show(wordsOf(position));
}

// Returns the board's handlers. With no brush, a click goes to inspect(cell).
export function setUp(inspect) {
  $("brushes").append(
    ...BRUSHES.map(([value, name]) =>
      element("button", { value, onclick: () => analyse.change({ brush: value }) }, name),
    ),
  );
  $("long-clue").oninput = ({ target }) => analyse.change({ brush: LONG_CLUE.test(target.value) ? target.value : "" });
  picker = new VariantPicker($("variant"), setVariant);
  $("rows").onchange = $("cols").onchange = resize;
  $("total").onchange = setTotal;
  $("trust").onchange = () => change({ trust: $("trust").checked });
  $("clear").onclick = () => startAfresh(mapped(sheet().position.grid, (symbol) => (symbol === "~" ? "~" : "?")));
  $("undo-edit").onclick = undo;
  $("redo-edit").onclick = redo;
  document.addEventListener("keydown", undoKeys);
  analyse.onChange(draw);
  draw();
  return {
    primary: (cell) => (analyse.state.brush ? write(cell, analyse.state.brush) : inspect(cell)),
    secondary(cell) {
      const symbol = symbolAt(sheet().position.grid, cell);
      if (isHidden(symbol)) write(cell, symbol === "F" ? "?" : "F");
    },
    key(cell, key) {
      const symbol = KEYS[key] ?? key;
      if (!/^[\d?*Fs~]$/.test(symbol)) return false;
      write(cell, symbol);
      return true;
    },
  };
}
