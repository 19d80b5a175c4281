// Reading a board that is typed, pasted, dropped or picked. A played game opens in Review.

import { mapped } from "../board/symbols.js";
import { Latest, call } from "../common/api.js";
import { $, option } from "../common/dom.js";
import { onPick, sourceOf } from "../common/files.js";
import { clearMessage, showError, showNotice } from "../common/messages.js";
import { shelve } from "../common/shelf.js";
import { fieldsOf } from "../common/variants.js";
import { go } from "../common/views.js";
import { counted, sentences } from "../common/words.js";
import { addGames } from "../review/games.js";
import { analyse, follow, onNewSheet, replace, sheet } from "./history.js";

const TYPING_MS = 250;
const reading = new Latest();
let typing;

function showWork(isReading) {
  for (const id of ["position", "analysis"]) $(id).classList.toggle("faded", isReading);
}

function stop() {
  clearTimeout(typing);
  reading.cancel();
  showWork(false);
}

function whileReading(work) {
  stop();
  clearMessage();
  return reading.run(async (signal) => {
    showWork(true);
    try {
      await work(signal);
    } finally {
      if (!signal.aborted) showWork(false);
    }
  });
}

async function sheetOf({ position, fields, notes, moment, layout, level, picture, unsure, assumed_mines }) {
  return {
    position,
    fields,
    playable: layout || level ? { layout, level } : null,
    note: moment && sentences([moment]),
    warnings: sentences(notes.filter((note) => note !== moment)),
    shot: picture && (await shelve({ picture, doubted: unsure })),
    unsure,
    assumed: assumed_mines,
  };
}

// `items` are what the source came with. They all go to Review if it is a game.
async function read(source, signal, items = [source]) {
  const link = !source.base64 && /^\s*\S*(#analyse\?\S*)\s*$/.exec(source.text);
  if (link) {
    follow(link[1], "pushState");
    return analyse.change({ draft: null });
  }
  if (!source.base64 && !source.text.trim()) return;
  const answer = await call("upload", { ...source, hidden: analyse.state.hidden || null }, { signal });
  if (answer.is_game) {
    analyse.change({ draft: null });
    return addGames(items);
  }
  const next = await sheetOf(answer);
  signal.throwIfAborted();
  replace(next, { draft: { source, isRead: true } });
  if (items.length > 1)
    showNotice(`Analyse takes one board at a time, so it left ${counted(items.length - 1, "more file")} unread.`);
}

export function take(items) {
  go("analyse");
  whileReading(async (signal) => {
    const source = await sourceOf(items[0]);
    signal.throwIfAborted();
    analyse.change({ draft: { source, isRead: false } });
    await read(source, signal, items);
  });
}

function readDraftSoon() {
  stop();
  const { draft } = analyse.state;
  if (draft) typing = setTimeout(() => whileReading((signal) => read(draft.source, signal)), TYPING_MS);
}

// Under another variant, the same mines give other clues.
export function readLayoutAs(words) {
  const { layout } = sheet().playable;
  const grid = mapped(layout.grid, (symbol) => ("*~".includes(symbol) ? symbol : "."));
  const text = JSON.stringify({ ...layout, ...fieldsOf(words), version: 1, kind: "layout", grid });
  return whileReading(async (signal) =>
    replace({ ...(await sheetOf(await call("read", { text }, { signal }))), fields: sheet().fields }),
  );
}

function draw() {
  const { draft, hidden } = analyse.state;
  const text = draft && !draft.source.base64 ? draft.source.text : "";
  // Setting a field that already has this text would move its cursor.
  if ($("paste").value !== text) $("paste").value = text;
  if ($("hidden-symbol").value !== hidden) $("hidden-symbol").value = hidden;
  $("puzzles").selectedIndex = Math.max(
    0,
    [...$("puzzles").options].findIndex(({ value }) => value === text),
  );
}

export function setUp() {
  $("paste").oninput = ({ target }) => {
    analyse.change({ draft: { source: { text: target.value }, isRead: false } });
    readDraftSoon();
  };
  $("hidden-symbol").oninput = ({ target }) => {
    analyse.change({ hidden: target.value });
    readDraftSoon();
  };
  $("puzzles").onchange = ({ target: { value } }) => {
    analyse.change({ hidden: "" });
    if (value) take([{ text: value }]);
  };
  onPick($("file"), take);
  call("puzzles").then(
    (puzzles) => $("puzzles").append(...puzzles.map(({ name, text }) => option(text, name))),
    (error) => showError(error.message),
  );
  onNewSheet(stop);
  analyse.onChange(draw);
  draw();
}
