// Playing a level or a pack. A pack is { title, boards, keys }, and each board is a layout or a level.

import { call } from "../common/api.js";
import { $, fill, option } from "../common/dom.js";
import { onPick, sourceOf } from "../common/files.js";
import { showError, showNotice } from "../common/messages.js";
import { shelve } from "../common/shelf.js";
import { Shared } from "../common/store.js";
import { capital, sentences } from "../common/words.js";
import { addGames } from "../review/games.js";
import { isByYou, isOver, play } from "./games.js";
import { NO_SUCH_GAME, bringBack, inTurn, onChange, startOn, table } from "./table.js";

// For the key of each board that was begun: { id, isCleared, hasEnded }. The id is of its last game.
const progress = new Shared("levels");

function note(key, changes) {
  progress.state = { ...progress.state, [key]: { ...progress.state[key], ...changes } };
}

function noteEnding() {
  const { game } = table;
  const key = game && isOver(game) && Object.entries(progress.state).find(([, { id }]) => id === game.id)?.[0];
  if (key) note(key, { hasEnded: true, ...(game.state === "won" && isByYou(game) && { isCleared: true }) });
}

// The progress on each board of the pack.
function progressInPack() {
  const begun = progress.state;
  return play.state.pack?.keys.map((key) => begun[key] ?? {}) ?? [];
}

// Which board of the pack the game in hand is on, from 0; or -1.
const numberInHand = () => progressInPack().findIndex(({ id }) => id && id === table.game?.id);

// A level with no title is named for its place, so that "Your games" can tell it from the others.
function titled({ layout, level }, number) {
  const title = `${play.state.pack.title.slice(0, 100)} level ${number + 1}`.trim();
  return { layout, level: level && { ...level, title: level.title ?? capital(title) } };
}

async function restart(number) {
  const { boards, keys } = play.state.pack;
  await startOn({ ...titled(boards[number], number), has_seen_mines: Boolean(progressInPack()[number].hasEnded) });
  note(keys[number], { id: table.game.id });
  draw();
}

// Goes on with a board's last game, if the server still has one.
async function openBoard(number) {
  const { id } = progressInPack()[number];
  try {
    await (id ? bringBack(id) : restart(number));
  } catch (error) {
    if (error.status !== NO_SUCH_GAME) throw error;
    await restart(number);
  }
}

// A short key that is the same for the same board, so that its progress outlasts a change to the rest of its pack.
function keyOf(board) {
  let hash = 0;
  for (const character of JSON.stringify(board)) hash = (31 * hash + character.codePointAt(0)) % 1e14;
  return hash.toString(36);
}

// A board that a pack has twice is played twice.
const withoutRepeats = (keys) => keys.map((key, number) => (keys.indexOf(key) === number ? key : `${key}-${number}`));

// Several files make one pack. One that cannot be played does not stop the others.
async function readPack(items) {
  const read = [];
  const faults = [];
  for (const item of items) {
    await sourceOf(item)
      .then((source) => call("pack", source))
      .then(
        (pack) => read.push(pack),
        (error) => faults.push(error),
      );
  }
  if (!read.length) throw faults[0];
  const notes = [...read.flatMap((pack) => pack.notes), ...faults.map(({ message }) => `left out ${message}`)];
  return {
    ...read[0],
    boards: read.flatMap((pack) => pack.boards),
    notes,
    title: read.length > 1 ? `${read.length} files` : read[0].title,
  };
}

async function goOnWithPack() {
  await openBoard(
    Math.max(
      0,
      progressInPack().findIndex(({ isCleared }) => !isCleared),
    ),
  );
  $("again").scrollIntoView({ block: "nearest" });
}

export function take(items) {
  inTurn(async () => {
    const { title, boards, notes, is_game } = await readPack(items);
    if (is_game) return addGames(items);
    play.change({ pack: await shelve({ title, boards, keys: withoutRepeats(boards.map(keyOf)) }) });
    await goOnWithPack();
    if (notes.length) showNotice(sentences(notes));
  });
}

function draw() {
  const { pack } = play.state;
  const number = numberInHand();
  Object.assign($("last-pack"), {
    hidden: !pack,
    disabled: !pack,
    text: `Go on with ${pack?.title || "the last pack"}`,
  });
  $("levels").hidden = number < 0;
  if (number < 0) return;
  const begun = progressInPack();
  const names = pack.boards.map(({ layout, level }, k) => {
    const title = (layout ?? level).title ?? pack.title;
    return `${k + 1} of ${pack.boards.length}${begun[k].isCleared ? " ✓" : ""}${title ? `: ${title.slice(0, 40)}` : ""}`;
  });
  fill($("level"), names, (name, k) => option(k, name));
  $("level").value = number;
  $("previous-level").disabled = number === 0;
  $("next-level").disabled = number === pack.boards.length - 1;
}

export function setUp() {
  const moveBy = (steps) =>
    inTurn(() => play.state.pack.boards[numberInHand() + steps] && openBoard(numberInHand() + steps));
  $("previous-level").onclick = () => moveBy(-1);
  $("next-level").onclick = () => moveBy(1);
  $("level").onchange = ({ target: { value } }) => inTurn(() => openBoard(Number(value)));
  $("restart-level").onclick = () => inTurn(() => numberInHand() >= 0 && restart(numberInHand()));
  $("packs").onchange = ({ target }) => {
    if (target.value === $("last-pack").value) inTurn(goOnWithPack);
    else if (target.value) take([{ text: target.value, name: target.selectedOptions[0].text }]);
    target.selectedIndex = 0;
  };
  onPick($("pack-file"), take);
  call("packs").then(
    (packs) => $("packs").append(...packs.map(({ name, text }) => option(text, name))),
    (error) => showError(error.message),
  );
  onChange(noteEnding);
  onChange(draw);
}
