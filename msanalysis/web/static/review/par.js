// Par's clicks on a game's layout. Click 0 shows them all, numbered; click N shows the board before the Nth.

import { call } from "../common/api.js";
import { requestFor } from "./games.js";

const VERBS = { open: "Open", flag: "Flag", chord: "Chord on" };
// The last par that was found, and the key of its game.
let last = null;

export const parOf = (game) => (last?.key === game.key ? last.par : null);

export async function fetchPar(game, signal) {
  last = { key: game.key, par: await call("par", requestFor(game), { signal }) };
}

// What to show: { grid, layers, title, text }.
export function parScene({ clicks, grid, text }, at) {
  const click = clicks[at - 1];
  if (click) {
    const title = `Par: click ${at} of ${clicks.length}`;
    return { grid: click.grid, layers: { target: [click.cell] }, title, text: `${VERBS[click.action]} ${click.cell}.` };
  }
  // A cell that is opened and then chorded keeps its first number.
  const groups = clicks.map(({ cell }, k) => ({ name: `${k + 1}`, cells: [cell] })).toReversed();
  const done = (action) => clicks.filter((one) => one.action === action).map(({ cell }) => cell);
  const help =
    "Each cell that is clicked shows its first turn: solid if it is opened, and dashed if it is chorded. " +
    "The arrows step through them.";
  return {
    grid,
    layers: { groups, isWordless: true, optimal: done("open"), proof: done("chord") },
    title: "Par's clicks",
    text: `${text}\n${help}`,
  };
}
