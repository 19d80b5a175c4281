// The state of the Analyse view, and its history. Every change is one step of undo, and one step of the browser's Back.
//
// A state has a position and whether flags are trusted. It may also have the notes on its reading, the picture
// that it was read from with its unsure cells and assumed total, and the layout behind it with the step that is shown.

import { addressOf, positionIn } from "./address.js";
import { $ } from "../common/api.js";

const MOST_STEPS = 500;
const FIRST = { grid: ["00000", "11111", "1*22*", "12??2", "01???"], mines: 4, clues: "classic", title: "The finned box" };
const [past, future, listeners] = [[], [], []];

export let state = { position: FIRST, trust: false };
export const address = (of = state) => addressOf(of.position, of.trust);
export const onChange = (listener) => listeners.push(listener);

function become(next, record) {
  state = next;
  if (!$("analyse").hidden && location.hash !== address()) history[record](null, "", address());
  [$("undo-edit").disabled, $("redo-edit").disabled] = [!past.length, !future.length];
  for (const listener of listeners) listener();
}

export function replace(next, record = "pushState") {
  past.push(state);
  past.splice(0, past.length - MOST_STEPS);
  future.length = 0;
  become(next, record);
}

export const change = (changes) => replace({ ...state, ...changes });

// An edited position is no longer a step of its layout, nor the moment before a click.
export const edit = (changes, more = {}) =>
  change({ position: { ...state.position, clicked: null, ...changes }, layout: null, notes: null, ...more });

export function undo() {
  if (!past.length) return;
  future.push(state);
  become(past.pop(), "replaceState");
}

export function redo() {
  if (!future.length) return;
  past.push(state);
  become(future.pop(), "replaceState");
}

// Throws if the link is damaged. An address from this page's own history restores the whole state that it had.
export function follow(hash, mostSide, record = "replaceState") {
  const linked = positionIn(hash, mostSide);
  if (!linked || address(linked) === address()) become(state, "replaceState");
  else replace(past.findLast((old) => address(old) === address(linked)) ?? linked, record);
}
