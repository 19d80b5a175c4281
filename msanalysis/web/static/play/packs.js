// Playing a level or a pack. A pack is { key, title, boards }, and each board is a layout or a level.

import { call } from "../common/api.js";
import { $, fill, option } from "../common/dom.js";
import { onPick, sourceOf } from "../common/files.js";
import { showError, showNotice } from "../common/messages.js";
import { shelve } from "../common/shelf.js";
import { Shared } from "../common/store.js";
import { sentences } from "../common/words.js";
import { addGames } from "../review/games.js";
import { isOver, play } from "./games.js";
import { NO_SUCH_GAME, bringBack, inTurn, onChange, startOn, table } from "./table.js";

// For each pack's key, and each of its boards that was begun: { id, isCleared, hasEnded }. The id is of its last game.
const progress = new Shared("packs");

const progressIn = (pack) => (pack && progress.state[pack.key]) ?? {};

function note(number, changes) {
  const { pack } = play.state;
  progress.state = { ...progress.state, [pack.key]: { ...progressIn(pack), [number]: { ...progressIn(pack)[number], ...changes } } };
}

// Which board of the pack the game in hand is on, from 0; or -1.
function numberInHand() {
  const begun = progressIn(play.state.pack);
  return play.state.pack?.boards.findIndex((_, number) => table.game && begun[number]?.id === table.game.id) ?? -1;
}

async function restart(number) {
  const { pack } = play.state;
  await startOn({ ...pack.boards[number], has_seen_mines: Boolean(progressIn(pack)[number]?.hasEnded) });
  note(number, { id: table.game.id });
  draw();
}

// Goes on with a board's last game, if the server still has one.
async function turnTo(number) {
  const id = progressIn(play.state.pack)[number]?.id;
  try {
    await (id ? bringBack(id) : restart(number));
  } catch (error) {
    if (error.status !== NO_SUCH_GAME) throw error;
    await restart(number);
  }
}

// A short key that is the same for the same boards.
function keyOf(boards) {
  let hash = 0;
  for (const character of JSON.stringify(boards)) hash = (31 * hash + character.codePointAt(0)) % 1e14;
  return hash.toString(36);
}

// Several files make one pack. One that cannot be played does not stop the others.
async function readPack(items) {
  const [read, faults] = [[], []];
  for (const item of items) {
    await sourceOf(item).then((source) => call("pack", source)).then((pack) => read.push(pack), (error) => faults.push(error));
  }
  if (!read.length) throw faults[0];
  const notes = [...read.flatMap((pack) => pack.notes), ...faults.map(({ message }) => `left out ${message}`)];
  return { ...read[0], boards: read.flatMap((pack) => pack.boards), notes, title: read.length > 1 ? `${read.length} files` : read[0].title };
}

async function goOnWithPack() {
  const { pack } = play.state;
  await turnTo(Math.max(0, pack.boards.findIndex((_, number) => !progressIn(pack)[number]?.isCleared)));
  $("again").scrollIntoView({ block: "nearest" });
}

export function take(items) {
  inTurn(async () => {
    const { title, boards, notes, is_game } = await readPack(items);
    if (is_game) return addGames(items);
    play.change({ pack: await shelve({ key: keyOf(boards), title, boards }) });
    await goOnWithPack();
    if (notes.length) showNotice(sentences(notes));
  });
}

function draw() {
  const [{ pack }, number] = [play.state, numberInHand()];
  Object.assign($("last-pack"), { hidden: !pack, disabled: !pack, text: `Go on with ${pack?.title || "the last pack"}` });
  $("levels").hidden = number < 0;
  if (number < 0) return;
  if (isOver(table.game)) note(number, { hasEnded: true, ...(table.game.state === "won" && { isCleared: true }) });
  const begun = progressIn(pack);
  const names = pack.boards.map(({ layout, level }, k) => {
    const title = (layout ?? level).title ?? pack.title;
    return `${k + 1} of ${pack.boards.length}${begun[k]?.isCleared ? " ✓" : ""}${title ? `: ${title.slice(0, 40)}` : ""}`;
  });
  fill($("level"), names, (name, k) => option(k, name));
  $("level").value = number;
  [$("previous-level").disabled, $("next-level").disabled] = [number === 0, number === pack.boards.length - 1];
}

export function setUp() {
  const moveBy = (steps) => inTurn(() => play.state.pack.boards[numberInHand() + steps] && turnTo(numberInHand() + steps));
  $("previous-level").onclick = () => moveBy(-1);
  $("next-level").onclick = () => moveBy(1);
  $("level").onchange = ({ target: { value } }) => inTurn(() => turnTo(Number(value)));
  $("restart-level").onclick = () => inTurn(() => numberInHand() >= 0 && restart(numberInHand()));
  $("packs").onchange = ({ target }) => {
    if (target.value === $("last-pack").value) inTurn(goOnWithPack);
    else take([{ text: target.value, name: target.selectedOptions[0].text }]);
    target.selectedIndex = 0;
  };
  onPick($("pack-file"), take);
  call("packs").then((packs) => $("packs").append(...packs.map(({ name, text }) => option(text, name))), (error) => showError(error.message));
  onChange(draw);
}
