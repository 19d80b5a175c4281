// The state of Analyse. Every change to its sheet is one step of undo, and one step of the browser's Back.
//
// A sheet has a `position`, and may have:
// - `trust`, if flags count as mines;
// - `playable`, the layout or level behind the position, and the `step` of its solution that is shown;
// - the `fields` that its file had beside it, which a download carries on;
// - a `note` on the last change, and the `warnings` from reading the board, which stay through edits;
// - the `shot` that it was read from, the cells that are still `unsure`, and an `assumed` total.
//
// The `draft` is the text in the paste box, or the last file. It goes once the board has moved on from it.

import { Part } from "../common/store.js";
import { currentView, go } from "../common/views.js";
import { addressOf, sheetIn } from "./address.js";

const MOST_STEPS = 500;
const MOST_STORED_CHARACTERS = 300_000;
const FIRST = {
  grid: ["00000", "11111", "1*22*", "12??2", "01???"],
  mines: 4,
  clues: "classic",
  title: "The finned box",
};

// The steps nearest to the present, as many as there is room to store.
function nearest(steps) {
  let room = MOST_STORED_CHARACTERS;
  return steps.slice(
    steps.findLastIndex(({ shot, ...stored }) => {
      room -= JSON.stringify(stored).length;
      return room < 0;
    }) + 1,
  );
}

function toStore({ past, future, draft, ...rest }) {
  return { ...rest, past: nearest(past), future: nearest(future), draft: draft?.source.base64 ? null : draft };
}

const INITIAL = {
  sheet: { position: FIRST },
  past: [],
  future: [],
  draft: null,
  hidden: "",
  brush: "",
  format: "text",
  what: "whole",
};

export const analyse = await Part.load("analyse", INITIAL, { toStore });

export const sheet = () => analyse.state.sheet;

export function onNewSheet(listener) {
  let seen = sheet();
  analyse.onChange(() => {
    if (seen === sheet()) return;
    seen = sheet();
    listener();
  });
}

function showAddress(record) {
  if (currentView() === "analyse" && location.hash !== addressOf(sheet()))
    history[record](null, "", addressOf(sheet()));
}

function become(changes, record) {
  const { draft } = analyse.state;
  const isStillTyped = draft && !draft.isRead && !draft.source.base64;
  analyse.change({ draft: isStillTyped ? draft : null, ...changes });
  showAddress(record);
}

export function replace(next, more = {}, record = "pushState") {
  become({ sheet: next, past: [...analyse.state.past, sheet()].slice(-MOST_STEPS), future: [], ...more }, record);
}

export const change = (changes) => replace({ ...sheet(), note: null, ...changes });

export function undo() {
  const { past, future } = analyse.state;
  if (past.length)
    become({ sheet: past.at(-1), past: past.slice(0, -1), future: [...future, sheet()] }, "replaceState");
}

export function redo() {
  const { past, future } = analyse.state;
  if (future.length)
    become({ sheet: future.at(-1), past: [...past, sheet()], future: future.slice(0, -1) }, "replaceState");
}

// Throws if the link is damaged. An address from this page's own history restores the whole sheet that it had.
export function follow(hash, record = "replaceState") {
  const linked = sheetIn(hash);
  const isLinked = (one) => addressOf(one) === addressOf(linked);
  if (!linked || isLinked(sheet())) showAddress("replaceState");
  else replace([...analyse.state.future, ...analyse.state.past].findLast(isLinked) ?? linked, { draft: null }, record);
}

// For the other views.
export function study(position) {
  replace({ position });
  go("analyse");
}
