// The Play and Watch views: what each control does to the game.

import { study } from "../analyse/history.js";
import { Grid } from "../board/grid.js";
import { isClue, isHidden, symbolAt } from "../board/symbols.js";
import { call } from "../common/api.js";
import { $, fill, option } from "../common/dom.js";
import { clearMessage } from "../common/messages.js";
import { addGames } from "../review/games.js";
import * as field from "./field.js";
import { isByYou, isOver, leftUnfinished, listed, nameOf, play } from "./games.js";
import * as packs from "./packs.js";
import * as settings from "./settings.js";
import { bringBack, catchUp, deal, inTurn, isInPlay, onChange, put, send, table } from "./table.js";
import * as watching from "./watching.js";

export { take } from "./packs.js";

let grid;

// A move is chosen when its turn comes, since the answer to an earlier click may yet change its cell.
// It is dropped if, by then, the board is not the one that was clicked.
function move(cell, choose) {
  const { surprises } = table;
  clearMessage();
  inTurn(() => {
    const action =
      surprises === table.surprises &&
      table.game &&
      !isOver(table.game) &&
      choose(symbolAt(table.game.position.grid, cell));
    return action && send("moves", { action, cell });
  });
}

const open = (cell) =>
  move(cell, (symbol) => (symbol === "?" ? "open" : isClue(symbol) && table.game.can_chord && "chord"));
const flag = (cell) => move(cell, (symbol) => isHidden(symbol) && "flag");

// Work that a running agent must not go on beside.
function interrupt(work) {
  watching.stop();
  return inTurn(work);
}

// Asks about the game as it now stands, which another tab or a restart may have changed.
function ask(work) {
  interrupt(async () => {
    await catchUp();
    await work(table.game, `games/${table.game.id}`);
  });
}

const askHint = () =>
  ask(async (game, path) => game.state === "playing" && put({ hint: await call(`${path}/hint`, {}) }));

async function reviewGame(game, path) {
  const source = { ...(await call(`${path}/record`)), name: nameOf(game).slice(0, 100) };
  await addGames([source], { counts: isByYou(game) && !game.has_seen_mines && !game.was_helped });
}

const newGame = () => interrupt(deal);

function drawGames() {
  const stage = (one) => (isOver(one) ? one.state : `${Math.floor(100 * one.progress)}% open`);
  const games = Object.entries(listed.state)
    .toReversed()
    .map(([id, one]) => [id, `${one.name}: ${stage(one)}`]);
  fill($("my-games"), [["", "Your games…"], ...games], ([id, name]) => option(id, name));
  $("my-games").selectedIndex = 0;
  $("my-games").disabled = !games.length;
  $("previous").disabled = !leftUnfinished().length;
}

function draw() {
  field.draw(grid);
  $("overlay").checked = play.state.overlay;
  drawGames();
}

function followOtherTabs() {
  const revision = listed.state[table.game?.id]?.revision;
  drawGames();
  if (isInPlay() && revision > table.game?.revision) inTurn(catchUp);
}

export function setUp() {
  grid = new Grid($("field"), {
    primary: open,
    secondary: flag,
    key(cell, key) {
      const act = { f: flag, h: askHint }[key.toLowerCase()];
      act?.(cell);
      return Boolean(act);
    },
  });
  settings.setUp(newGame);
  watching.setUp();
  packs.setUp();
  $("again").onclick = newGame;
  // The second half of a double click would turn back again.
  $("previous").onclick = ({ detail }) =>
    detail < 2 && interrupt(() => leftUnfinished().length && bringBack(leftUnfinished()[0], true));
  $("my-games").onchange = ({ target: { value } }) => value && interrupt(() => bringBack(value));
  $("hint").onclick = askHint;
  $("hint-close").onclick = () => put({ hint: null });
  addEventListener("keydown", ({ key }) => key === "Escape" && table.hint && put({ hint: null }));
  $("undo").onclick = () => interrupt(() => send("moves", { action: "undo" }));
  $("review-game").onclick = () => ask(reviewGame);
  $("study").onclick = () => ask(async (_, path) => study(await call(`${path}/position`)));
  $("overlay").onchange = ({ target }) => {
    play.change({ overlay: target.checked });
    inTurn(catchUp);
  };
  onChange(draw);
  listed.onChangeElsewhere(followOtherTabs);
  setInterval(field.drawTimer, 250);
  draw();
}

export function enter() {
  inTurn(() => catchUp(play.state.current in listed.state));
}
