// The Play and Watch views. The game lives on the server; this holds its id and the last view of it.

import { $, call, element, go, remember, showError } from "../common/api.js";
import { drawGame, isOver } from "./field.js";
import { Grid } from "../board/grid.js";
import * as settings from "./settings.js";

const RETRY_MS = 1500;
let grid, game, hint, seenAt, runTimer, previous;
let running = false;
let queue = Promise.resolve();
// The games that this page dealt, oldest first. Another tab's games are never ours to delete.
const dealt = [];

// Requests go one at a time, so that quick clicks keep their order and no answer overtakes another.
function inTurn(work) {
  queue = queue.then(async () => {
    $("field").classList.add("stale");
    try {
      await work();
    } catch (error) {
      setRunning(false);
      showError(error.message);
      // With no status, the answer was lost, and the move may have been made all the same.
      if (!error.status && game && !$("play").hidden) setTimeout(() => inTurn(resume), RETRY_MS);
    }
    $("field").classList.remove("stale");
  });
  return queue;
}

const overlay = () => $("overlay").checked;
const over = () => isOver(game);
const symbolAt = ([row, col]) => game.position.grid[row - 1][col - 1];

function show(view) {
  if (view.id !== game?.id) settings.show(view);
  [game, hint, seenAt] = [view, null, performance.now()];
  remember("sessionStorage", "game", view.id);
  remember("localStorage", "game", view.id);
  showError(null);
  if (over()) setRunning(false);
  draw();
  if (view.loss?.is_pending) fetchVerdict(view);
}

// A guess can take seconds to judge, so the loss is shown first.
async function fetchVerdict(view) {
  const judged = await call(`games/${view.id}`).catch((error) => showError(error.message));
  if (judged && game === view) show(judged);
}

function draw() {
  drawGame(grid, game, hint);
  $("previous").hidden = !previous;
  tick();
}

function tick() {
  if (game) $("timer").textContent = Math.floor(game.seconds + (game.state === "playing" ? (performance.now() - seenAt) / 1000 : 0));
}

function move(choose, cell) {
  inTurn(async () => {
    const action = game && choose();
    if (!action) return;
    try {
      show(await call(`games/${game.id}/moves`, { action, cell, overlay: overlay(), judge: false }));
    } catch (error) {
      // A click on a number that cannot be chorded does nothing, as in any Minesweeper.
      if (action !== "chord" || error.status !== 409) throw error;
    }
  });
}

const open = (cell) => move(() => !over() && symbolAt(cell) !== "F" && (symbolAt(cell) === "?" ? "open" : game.mode !== "ranked" && "chord"), cell);
const flag = (cell) => move(() => !over() && "?F".includes(symbolAt(cell)) && "flag", cell);

function askHint() {
  inTurn(async () => {
    if (game?.state !== "playing") return;
    hint = await call(`games/${game.id}/hint`, {});
    draw();
  });
}

const step = () => inTurn(async () => {
  if (game && !over()) show(await call(`games/${game.id}/agent`, { agent: $("agent").value, overlay: overlay(), judge: false }));
});

function setRunning(on) {
  running = on && {};
  const run = running;
  clearTimeout(runTimer);
  $("run").textContent = on ? "Pause" : "Run";
  const loop = async () => {
    await step();
    if (running === run) runTimer = setTimeout(loop, 1000 / $("speed").value);
  };
  if (on) loop();
}

async function begin(route, body) {
  const view = await call(route, body);
  previous = game?.state === "playing" ? game.id : null;
  show(view);
  dealt.push(view.id);
  const spare = dealt.length > 3 && dealt.findIndex((id) => id !== previous);
  if (spare !== false) await call(`games/${dealt.splice(spare, 1)[0]}`, null, { method: "DELETE" });
}

async function start() {
  try {
    await begin("games", settings.chosen());
  } catch (error) {
    if (game) settings.show(game);
    throw error;
  }
}

export function practise(body) {
  go("#play");
  inTurn(() => begin("practice", body));
}

function goBack() {
  inTurn(async () => {
    const id = previous;
    previous = game.state === "playing" ? game.id : null;
    show(await call(`games/${id}?overlay=${overlay()}&judge=false`));
  });
}

function newGame() {
  setRunning(false);
  inTurn(start);
}

async function resume() {
  const id = remember("sessionStorage", "game") ?? remember("localStorage", "game");
  const view = id && await call(`games/${id}?overlay=${overlay()}&judge=false`).catch((error) => {
    if (error.status !== 404) throw error;
  });
  if (!view) return start();
  show(view);
}

export function setUp(info, review) {
  grid = new Grid($("field"), {
    primary: open,
    secondary: flag,
    key(cell, key) {
      const act = { f: flag, h: askHint }[key.toLowerCase()];
      act?.(cell);
      return Boolean(act);
    },
  });
  settings.setUp(info, newGame, () => game?.state === "playing");
  $("agent").append(...info.agents.toReversed().map((value) => element("option", { value }, value)));
  $("overlay").checked = remember("sessionStorage", "overlay") === "true";
  $("again").onclick = newGame;
  $("previous").onclick = goBack;
  $("review-game").onclick = () => inTurn(async () => review(await call(`games/${game.id}/record`)));
  $("overlay").onchange = () => {
    remember("sessionStorage", "overlay", overlay());
    inTurn(resume);
  };
  $("hint").onclick = askHint;
  $("undo").onclick = () => move(() => "undo", null);
  $("step").onclick = () => {
    setRunning(false);
    step();
  };
  $("run").onclick = () => setRunning(!running);
  setInterval(tick, 250);
}

export function enter(watching) {
  $("watching").hidden = !watching;
  inTurn(resume);
}

export const leave = () => setRunning(false);
