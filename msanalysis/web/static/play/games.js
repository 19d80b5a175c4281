// The state of Play: which game this tab shows, the games that it left, and the settings for the next one.
// The games themselves are on the server. All tabs share one list of them.

import { sizeOf } from "../board/symbols.js";
import { info } from "../common/info.js";
import { Part, Shared } from "../common/store.js";
import { wordsOf } from "../common/variants.js";
import { capital, counted } from "../common/words.js";

const MOST_LISTED = { unfinished: 50, over: 10 };
const [rows, cols, mines] = info.presets.beginner;

export const play = await Part.load("play", {
  current: null,
  trail: [], // the games that this tab left, the last one first
  settings: { mode: "classic", rows, cols, mines, bias: 0, words: [], holes: [] },
  overlay: false,
  agent: info.agents.at(-1),
  speed: 6,
  pack: null,
});

// By id, in the order of their last moves: { name, state, progress, revision }.
export const listed = new Shared("games");

export const isOver = ({ state }) => state === "won" || state === "lost";
export const isByYou = ({ players }) => players.every((player) => player === "you");
export const isBlank = ({ state, revision }) => state === "ready" && revision === 0;

export function nameOf({ mode, position }) {
  const [height, width] = sizeOf(position.grid);
  const words = [...new Set([mode, ...wordsOf(position)])].filter((word) => word !== "classic");
  const total = position.mines == null ? "no mine total" : counted(position.mines, "mine");
  return `${position.title ?? capital(words.join(" ") || "classic")}, ${width}x${height}, ${total}`;
}

export function list(game) {
  const { [game.id]: old, ...others } = listed.state;
  if (isBlank(game) || old?.revision === game.revision) return;
  const { state, progress, revision } = game;
  const all = [...Object.entries(others), [game.id, { name: nameOf(game), state, progress, revision }]];
  const kept = new Set([
    ...all.filter(([, one]) => !isOver(one)).slice(-MOST_LISTED.unfinished),
    ...all.filter(([, one]) => isOver(one)).slice(-MOST_LISTED.over),
  ]);
  listed.state = Object.fromEntries(all.filter((entry) => kept.has(entry)));
}

export function unlist(id) {
  const { [id]: _, ...others } = listed.state;
  listed.state = others;
}

// The unfinished games that this tab left, the last one first.
export function leftUnfinished() {
  const games = listed.state;
  return play.state.trail.filter((id) => games[id] && !isOver(games[id]) && id !== play.state.current);
}

// Going back puts the game that is left at the far end of the trail, so that going back again reaches every one.
export function turnTo(id, isGoingBack) {
  const left = play.state.current;
  const others = leftUnfinished().filter((one) => one !== id);
  play.change({ current: id, trail: isGoingBack ? [...others, left] : [left, ...others] });
}
