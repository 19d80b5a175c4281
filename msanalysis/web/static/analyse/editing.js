// Changing the position by hand: brushes, keys, the size and the total, and the cells that a picture left unsure.

import { $, element, pointerIsUp, showError } from "../common/api.js";
import { change, edit, onChange, redo, state, undo } from "./history.js";

const BRUSHES = [["", "Explain"], ["?", "Hidden"], ["*", "Mine"], ["F", "Flag"], ...[..."0123456789"].map((n) => [n, n])];
const KEYS = { x: "?", h: "?", Delete: "?", Backspace: "?", m: "*", f: "F" };
const MOST_UNSURE_LISTED = 6;
let brush = "";

const symbolAt = ([row, col]) => state.position.grid[row - 1][col - 1];

function write([row, col], symbol) {
  const { grid, clicked = null } = state.position;
  const line = grid[row - 1].slice(0, col - 1) + symbol + grid[row - 1].slice(col);
  const unsure = state.unsure?.filter((cell) => `${cell}` !== `${row},${col}`);
  // Correcting one cell of a screenshot keeps the picture and its other unsure cells.
  const kept = state.picture && `${clicked}` !== `${row},${col}` ? clicked : null;
  edit({ grid: grid.with(row - 1, line), title: null, clicked: kept }, { unsure });
}

const redraw = (grid) => edit({ grid, title: null }, { picture: null, unsure: null, assumed: null });

function resize(mostSide) {
  const [rows, cols] = [$("rows").valueAsNumber, $("cols").valueAsNumber];
  if (![rows, cols].every((side) => Number.isInteger(side) && side >= 1 && side <= mostSide)) {
    showError(`A board here has 1 to ${mostSide} cells a side.`);
  } else redraw(Array.from({ length: rows }, (_, r) => (state.position.grid[r] ?? "").padEnd(cols, "?").slice(0, cols)));
}

function correction(cell) {
  const choice = (symbol) => element("button", { ariaPressed: `${symbol === symbolAt(cell)}`, onclick: () => write(cell, symbol) }, symbol);
  return element("div", { className: "bar tight", role: "group", ariaLabel: `What ${cell} shows` }, element("b", {}, `${cell}`), ...[..."?F012345678"].map(choice));
}

async function showControls() {
  const { grid, mines, clues } = state.position;
  [$("rows").value, $("cols").value, $("total").value] = [grid.length, grid[0].length, mines ?? ""];
  [$("ranked").checked, $("trust").checked] = [clues === "ranked", state.trust];
  $("brushes").lastChild.hidden = clues !== "ranked";
  await pointerIsUp();
  $("corrections").replaceChildren(...(state.unsure ?? []).slice(0, MOST_UNSURE_LISTED).map(correction));
}

function undoKeys(event) {
  if ($("analyse").hidden || !(event.ctrlKey || event.metaKey) || event.target.matches("input, textarea")) return;
  const act = { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
  if (act) event.preventDefault();
  act?.();
}

// Returns the board's handlers. With no brush, a click goes to inspect(cell).
export function setUp(limits, inspect) {
  $("brushes").append(...BRUSHES.map(([symbol, name]) => element("button", {
    ariaPressed: `${symbol === brush}`,
    onclick(event) {
      brush = symbol;
      for (const button of $("brushes").children) button.ariaPressed = `${button === event.target}`;
    },
  }, name)));
  $("rows").onchange = $("cols").onchange = () => resize(limits.side);
  $("total").onchange = () => edit({ mines: $("total").value === "" ? null : $("total").valueAsNumber, clicked: state.position.clicked });
  $("ranked").onchange = () => edit({ clues: $("ranked").checked ? "ranked" : "classic" });
  $("trust").onchange = () => change({ trust: $("trust").checked });
  $("clear").onclick = () => redraw(state.position.grid.map((row) => "?".repeat(row.length)));
  [$("undo-edit").onclick, $("redo-edit").onclick] = [undo, redo];
  document.addEventListener("keydown", undoKeys);
  onChange(showControls);
  return {
    primary: (cell) => (brush ? write(cell, brush) : inspect(cell)),
    secondary: (cell) => "?F".includes(symbolAt(cell)) && write(cell, symbolAt(cell) === "F" ? "?" : "F"),
    key(cell, key) {
      const symbol = KEYS[key] ?? key;
      if (!/^[\d?*Fs]$/.test(symbol)) return false;
      write(cell, symbol);
      return true;
    },
  };
}
