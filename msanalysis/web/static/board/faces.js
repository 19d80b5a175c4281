// What a cell shows: its classes, its text or icon, and the words for a screen reader.

import { plusMinus } from "../common/words.js";
import { isClue } from "./symbols.js";

const HEAT = [
  [0, 255, 247, 188],
  [0.12, 254, 227, 145],
  [0.3, 254, 196, 79],
  [0.55, 236, 112, 20],
  [0.85, 153, 52, 4],
  [1, 102, 37, 6],
];

// The marks that a cell can have besides what it shows, each in words.
export const MARKS = {
  optimal: "among the safest",
  best: "best move",
  pocket: "in a pocket",
  clash: "clashing clue",
  proof: "proof clue",
  wrong: "wrong flag",
  fatal: "exploded",
  target: "selected",
  last: "last move",
  unsure: "may be misread",
  dead: "dead",
  trusted: "only if the flags are right",
};

function heat(chance) {
  const k = Math.max(
    1,
    HEAT.findIndex(([stop]) => stop >= chance),
  );
  const low = HEAT[k - 1];
  const high = HEAT[k];
  const share = (chance - low[0]) / (high[0] - low[0]);
  return `rgb(${[1, 2, 3].map((band) => low[band] + share * (high[band] - low[band])).join(" ")})`;
}

// The layers that an analysis adds to a board, in the form that Grid.draw takes.
export function layersOf(analysis) {
  if (!analysis) return {};
  return {
    odds: analysis.cells,
    isExact: analysis.exact,
    safe: analysis.safe,
    mine: analysis.certain_mines,
    optimal: analysis.safe.length ? [] : analysis.optimal,
    best: analysis.best ? [analysis.best] : [],
    pocket: (analysis.pockets ?? []).flatMap((pocket) => pocket.cells),
    clash: analysis.conflict,
    wrong: analysis.wrong_flags,
    dead: analysis.dead,
    trusted: analysis.by_trust,
  };
}

export const proofLayers = ({ clues, cell, groups }) => ({ proof: clues, target: [cell], groups });

// `layers` names those that the cell is in, and `odds` is its entry in an analysis.
export function faceOf(symbol, layers, odds, { isExact, showsZeros }) {
  if (symbol === "~") return { kinds: ["hole"], said: "hole" };
  if (symbol === "s") return { kinds: ["open", "blank"], text: "•", said: "safe, no number" };
  if (isClue(symbol))
    return { kinds: ["open", `n${symbol[0]}`], text: symbol === "0" && !showsZeros ? "" : symbol, said: symbol };
  const { kinds, icon, said } =
    symbol === "F" ? { kinds: ["flag"], icon: "flag", said: "flagged" } : { kinds: [], said: "hidden" };
  const doubt = layers.includes("trusted") ? "?" : "";
  if (symbol === "*" || layers.includes("mine")) {
    return icon ? { kinds, icon, said: "flagged, mine" } : { kinds: ["mine"], icon: "mine", text: doubt, said: "mine" };
  }
  if (layers.includes("safe")) return { kinds: ["safe", ...kinds], icon, text: `✓${doubt}`, said: `${said}, safe` };
  // A cell that could not be read may well be open, so it has no chance of a mine to show.
  if (odds?.mine == null || layers.includes("unsure")) return { kinds, icon, said };
  const text = `${isExact ? "" : "~"}${Math.min(99, Math.max(1, Math.round(100 * odds.mine)))}%`;
  const told = `${text}${plusMinus(odds.error)} mine`;
  return {
    kinds: ["odds", ...kinds, ...(odds.mine > 0.66 ? ["high"] : [])],
    icon,
    text,
    said: `${said}, ${told}`,
    colour: heat(odds.mine),
    tip: odds.error ? told : "",
  };
}
