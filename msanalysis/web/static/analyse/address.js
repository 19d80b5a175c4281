// A sheet in the page's address, so that a link shares it. Rows are parted by ".", and a few symbols become letters.
// A link that starts with "v=2" ends with "end=1", so that a link that was cut short can be refused.

import { symbolsOf } from "../board/symbols.js";
import { limits } from "../common/info.js";

const LETTERS = { "?": "x", "*": "M", ".": "o" };
const SYMBOLS = { x: "?", M: "*", o: "." };
const DAMAGED = "The position in this link is damaged or cut off.";

const written = (grid) => grid.map((row) => row.replace(/[?*.]/g, (symbol) => LETTERS[symbol])).join(".");

export function addressOf({ position, trust, playable, step, unsure, assumed }) {
  const { layout, level } = playable ?? {};
  const fields = {
    v: 2,
    grid: written(position.grid),
    mines: position.mines,
    clues: position.clues === "ranked" ? "ranked" : null,
    variant: position.variant,
    cascade: position.cascade === false ? "no" : null,
    clicked: position.clicked?.join("."),
    flags: trust ? "trusted" : null,
    unsure: unsure?.length ? unsure.flat().join(".") : null,
    assumed,
    layout: layout && written(layout.grid),
    start: layout?.start.join("."),
    level: level && written(level.grid),
    solution: level && written(level.solution),
    step,
    title: position.title,
    end: 1,
  };
  return `#analyse?${new URLSearchParams(Object.entries(fields).filter(([, value]) => value != null))}`;
}

function gridIn(text) {
  const grid = (text ?? "").split(".").map((row) => row.replace(/[xMo]/g, (letter) => SYMBOLS[letter]));
  const widths = new Set(symbolsOf(grid).map((row) => row.length));
  const isWhole = widths.size === 1 && grid.every((row) => /^[\d?F*s~.+ ]+$/.test(row));
  if (!isWhole || Math.max(grid.length, ...widths) > limits.side) throw new Error(DAMAGED);
  return grid;
}

function numberIn(text) {
  if (text != null && !/^\d+$/.test(text)) throw new Error(DAMAGED);
  return text == null ? null : Number(text);
}

function cellsIn(text) {
  if (text != null && !/^\d+\.\d+(\.\d+\.\d+)*$/.test(text)) throw new Error(DAMAGED);
  return (text?.match(/\d+\.\d+/g) ?? []).map((pair) => pair.split(".").map(Number));
}

// Returns null if the address holds no position. Throws if it is damaged.
export function sheetIn(hash) {
  const fields = Object.fromEntries(new URLSearchParams(hash.split("?")[1] ?? ""));
  if (!fields.grid && !fields.v) return null;
  if (fields.v && fields.end !== "1") throw new Error(DAMAGED);
  const mines = numberIn(fields.mines);
  const clues = fields.clues ?? "classic";
  const variant = fields.variant ?? null;
  const title = fields.title?.slice(0, 200);
  const layout = fields.layout && {
    grid: gridIn(fields.layout),
    start: cellsIn(fields.start ?? "")[0],
    clues,
    variant,
    title,
  };
  const level = fields.level && {
    grid: gridIn(fields.level),
    solution: gridIn(fields.solution),
    mines,
    variant: variant ?? clues,
    title,
  };
  return {
    position: {
      grid: gridIn(fields.grid),
      mines,
      clues,
      variant,
      title,
      cascade: fields.cascade !== "no",
      clicked: cellsIn(fields.clicked)[0] ?? null,
    },
    trust: fields.flags === "trusted",
    playable: layout || level ? { layout, level } : null,
    step: numberIn(fields.step),
    unsure: cellsIn(fields.unsure),
    assumed: numberIn(fields.assumed),
  };
}
