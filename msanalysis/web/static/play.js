// The Play and Watch views. The game lives on the server; this holds its id and the last view of it.

import { addressOf } from "./address.js";
import { $, call, element, remember, showError } from "./api.js";
import { Grid, layersOf } from "./grid.js";

let info, grid, game, hint, seenAt, runTimer;
let running = false;
let queue = Promise.resolve();

// Requests go one at a time, so that quick clicks keep their order and no answer overtakes another.
function inTurn(work) {
  queue = queue.then(async () => {
    $("field").classList.add("stale");
    try {
      await work();
    } catch (error) {
      setRunning(false);
      showError(error.message);
    }
    $("field").classList.remove("stale");
  });
  return queue;
}

const overlay = () => $("overlay").checked;
const over = () => game.state === "won" || game.state === "lost";
const symbolAt = ([row, col]) => game.position.grid[row - 1][col - 1];

function show(view) {
  [game, hint, seenAt] = [view, null, performance.now()];
  remember("sessionStorage", "game", view.id);
  remember("localStorage", "game", view.id);
  showError(null);
  if (over()) setRunning(false);
  draw();
}

function draw() {
  const { position, loss, layout, state } = game;
  const layers = layersOf(game.overlay);
  if (layout) layers.mine = layout;
  if (loss) Object.assign(layers, { fatal: [loss.cell], optimal: loss.optimal });
  if (hint) Object.assign(layers, { proof: hint.clues, target: [hint.cell] });
  if (!$("watching").hidden && game.last && !over()) layers.last = [game.last];
  grid.draw(position.grid, layers);
  $("mines-left").textContent = game.mines_left;
  $("hint").disabled = state !== "playing";
  $("undo").disabled = !game.last;
  $("run").disabled = $("step").disabled = over();
  const blind = overlay() && state === "playing" && !game.overlay?.exact;
  const [title, text] = loss ? ["You lost", loss.text]
    : state === "won" ? ["You won!", `Cleared in ${game.seconds.toFixed(1)} seconds.`]
    : hint ? ["Hint", hint.text]
    : blind ? ["No probabilities", "This position was too hard to count within the budget."] : [];
  $("outcome").hidden = !title;
  $("outcome-title").textContent = title ?? "";
  $("outcome-text").textContent = text ?? "";
  $("study").hidden = !loss && !hint;
  $("study").href = addressOf(position);
  $("study").textContent = `Open this position in Analyse${game.mode === "ranked" ? ", without the earlier ranks" : ""}`;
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
      show(await call(`games/${game.id}/moves`, { action, cell, overlay: overlay() }));
    } catch (error) {
      // A click on a number that cannot be chorded does nothing, as in any Minesweeper.
      if (action !== "chord" || error.status !== 409) throw error;
    }
  });
}

const open = (cell) => move(() => !over() && symbolAt(cell) !== "F" && (symbolAt(cell) === "?" ? "open" : "chord"), cell);
const flag = (cell) => move(() => !over() && "?F".includes(symbolAt(cell)) && "flag", cell);

function askHint() {
  inTurn(async () => {
    if (game?.state !== "playing") return;
    hint = await call(`games/${game.id}/hint`, {});
    draw();
  });
}

const step = () => inTurn(async () => {
  if (game && !over()) show(await call(`games/${game.id}/agent`, { agent: $("agent").value, overlay: overlay() }));
});

function setRunning(on) {
  const run = (running = on && {});
  clearTimeout(runTimer);
  $("run").textContent = on ? "Pause" : "Run";
  const loop = async () => {
    await step();
    if (running === run) runTimer = setTimeout(loop, 1000 / $("speed").value);
  };
  if (on) loop();
}

function describeSettings() {
  const size = ["game-rows", "game-cols", "game-mines"].map((id) => $(id).value).join();
  $("preset").value = Object.keys(info.presets).find((name) => info.presets[name].join() === size) ?? "custom";
  $("rule").textContent = info.modes[$("mode").value];
  $("bias-field").hidden = !["harsh", "lenient"].includes($("mode").value);
  $("bias-shown").value = $("bias").value;
}

function setSize(size) {
  if (size) [$("game-rows").value, $("game-cols").value, $("game-mines").value] = size;
}

async function start() {
  describeSettings();
  const [rows, cols, mines] = ["game-rows", "game-cols", "game-mines"].map((id) => $(id).valueAsNumber);
  const bias = $("bias-field").hidden ? 0 : $("bias").valueAsNumber;
  const old = game;
  show(await call("games", { mode: $("mode").value, rows, cols, mines, bias }));
  if (old) await call(`games/${old.id}`, null, { method: "DELETE" });
}

function newGame() {
  setRunning(false);
  inTurn(start);
}

async function resume() {
  const id = remember("sessionStorage", "game") ?? remember("localStorage", "game");
  const view = id && await call(`games/${id}?overlay=${overlay()}`).catch((error) => {
    if (error.status !== 404) throw error;
  });
  if (!view) return start();
  [$("mode").value, $("bias").value] = [view.mode, view.bias];
  setSize([view.position.grid.length, view.position.grid[0].length, view.position.mines]);
  describeSettings();
  show(view);
}

export function setUp(serverInfo) {
  info = serverInfo;
  grid = new Grid($("field"), {
    primary: open,
    secondary: flag,
    key(cell, key) {
      const act = { f: flag, h: askHint }[key.toLowerCase()];
      act?.(cell);
      return Boolean(act);
    },
  });
  const option = (value) => element("option", { value }, value);
  $("preset").append(...[...Object.keys(info.presets), "custom"].map(option));
  $("agent").append(...info.agents.toReversed().map(option));
  setSize(info.presets.beginner);
  $("overlay").checked = remember("sessionStorage", "overlay") === "true";
  $("preset").onchange = () => {
    setSize(info.presets[$("preset").value]);
    if ($("preset").value !== "custom") newGame();
  };
  $("mode").onchange = $("bias").onchange = $("again").onclick = newGame;
  $("bias").oninput = $("game-rows").oninput = $("game-cols").oninput = $("game-mines").oninput = describeSettings;
  $("settings").onsubmit = (event) => {
    event.preventDefault();
    newGame();
  };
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
