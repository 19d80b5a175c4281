// An agent at the board. It stops whenever the game or the view changes.

import { $, option } from "../common/dom.js";
import { info } from "../common/info.js";
import { currentView } from "../common/views.js";
import { isOver, play } from "./games.js";
import { inTurn, onChange, send, table } from "./table.js";

// While the agent runs, this is { id } of its game. Each run has an object of its own.
let run = null;

const canMove = (id) => table.game?.id === id && !isOver(table.game);
const step = (id) => inTurn(() => canMove(id) && send("agent", { agent: play.state.agent }));

async function start() {
  const mine = { id: table.game.id };
  run = mine;
  draw();
  while (run === mine && canMove(mine.id) && (await step(mine.id))) {
    await new Promise((resolve) => setTimeout(resolve, 1000 / play.state.speed));
  }
  if (run === mine) stop();
}

export function stop() {
  run = null;
  draw();
}

function draw() {
  $("watching").hidden = currentView() !== "watch";
  $("agent").value = play.state.agent;
  $("speed").value = play.state.speed;
  $("run").textContent = run ? "Pause" : "Run";
  $("run").disabled = $("step").disabled = !table.game || isOver(table.game);
}

export function setUp() {
  $("agent").append(...info.agents.toReversed().map((name) => option(name, `${name} agent`)));
  $("agent").onchange = ({ target }) => play.change({ agent: target.value });
  $("speed").oninput = ({ target }) => play.change({ speed: target.valueAsNumber });
  $("run").onclick = () => (run ? stop() : start());
  $("step").onclick = () => {
    stop();
    step(table.game.id);
  };
  addEventListener("hashchange", stop);
  onChange(draw);
  draw();
}
