// Par's clicks on a game's layout. Click 0 shows them all, numbered; click N shows the board before the Nth.

import { Latest, call } from "../common/api.js";
import { requestFor, update } from "./games.js";

const VERBS = { open: "Open", flag: "Flag", chord: "Chord on" };
const searching = new Latest();
let [par, parFor] = [null, null];

// Returns null while they are still being fetched. The game is then updated, so that it is drawn again.
export function parOf(game) {
  if (parFor === game.key) return par;
  [par, parFor] = [null, game.key];
  searching.run(async (signal) => {
    try {
      par = await call("par", requestFor(game), { signal });
      update(game.key, {});
    } catch (error) {
      if (signal.aborted) return;
      parFor = null;
      update(game.key, { parAt: null });
      throw error;
    }
  });
  return null;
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
  const help = "Each cell that is clicked shows its turn: solid if it is opened, and dashed if it is chorded. The arrows step through them.";
  return { grid, layers: { groups, isWordless: true, optimal: done("open"), proof: done("chord") }, title: "Par's clicks", text: `${text}\n${help}` };
}
