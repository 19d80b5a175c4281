// The Drill view: a position, one click for an answer, and then the proof.

import { proofLayers } from "../board/faces.js";
import { Grid } from "../board/grid.js";
import { isHidden, symbolAt } from "../board/symbols.js";
import { Latest, call } from "../common/api.js";
import { $, bringIntoView, fill, option } from "../common/dom.js";
import { info } from "../common/info.js";
import { drills, poseNext, startDrills } from "./drills.js";

export { addGames as take } from "../review/games.js";

const NO_MORE = "No more of these are in the games under Review. Drop more replays, or practise on new boards.";
const working = new Latest();
let grid;
// What is said while no drill is posed.
let status = "";

function next() {
  working.run(async (signal) => {
    status = "Looking for a drill…";
    drills.change({ posed: null, answer: null });
    try {
      status = (await poseNext(signal)) ? "" : NO_MORE;
    } catch (error) {
      if (signal.aborted) return;
      status = error.message;
    }
    draw();
  });
}

// With no cell, the drill is skipped.
function answerWith(cell) {
  const { posed, posedAt, answer, attempts } = drills.state;
  if (!posed || answer || (cell && !isHidden(symbolAt(posed.position.grid, cell)))) return;
  const seconds = (Date.now() - posedAt) / 1000;
  working.run(async (signal) => {
    const mark = await call("mark", { position: posed.position, by_safety: posed.by_safety, cell }, { signal });
    // The two layouts of a guess's proof are not shown here, so they are not stored.
    mark.proof.layouts = [];
    drills.change({ answer: { cell, seconds, mark }, attempts: [...attempts, { isRight: mark.is_right, seconds }] });
    grid.reveal(mark.proof.cell);
    bringIntoView($("drill-answer"));
  });
}

function verdictOn({ cell, seconds, mark }, step) {
  return cell ? `${mark.is_right ? "Right" : "Missed"}, in ${seconds.toFixed(1)} s (${step})` : `Skipped (${step})`;
}

function scoreOf(attempts) {
  const times = attempts
    .filter(({ isRight }) => isRight)
    .map(({ seconds }) => seconds)
    .toSorted((a, b) => a - b);
  const median = (times[Math.floor((times.length - 1) / 2)] + times[Math.floor(times.length / 2)]) / 2;
  return `${times.length} of ${attempts.length} right${times.length ? `, in a median of ${median.toFixed(1)} s` : ""}.`;
}

function draw() {
  const { name, source, posed, answer, attempts } = drills.state;
  fill($("drill-name"), [...new Set(["", ...info.drills, name])], (value) => option(value, value || "a mix"));
  $("drill-name").value = name;
  $("drill-source").value = source;
  $("show-proof").disabled = !posed || Boolean(answer);
  if (posed)
    grid.draw(posed.position, answer ? { ...proofLayers(answer.mark.proof), last: answer.cell && [answer.cell] } : {});
  else grid.clear();
  $("drill-question").textContent = answer ? verdictOn(answer, posed.step) : (posed?.question ?? "");
  $("drill-origin").textContent = posed?.game ? `Before move ${posed.move} of ${posed.game}` : "";
  const told = answer
    ? [answer.mark.text, answer.mark.proof.text, posed.story]
    : [posed ? "Click it on the board." : status];
  $("drill-text").replaceChildren(...grid.linked(told.filter(Boolean).join("\n")));
  $("drill-score").textContent = attempts.length ? scoreOf(attempts) : "";
}

export function setUp() {
  grid = new Grid($("drilled"), { primary: answerWith });
  $("drill-name").onchange = $("drill-source").onchange = () => {
    startDrills({ name: $("drill-name").value, source: $("drill-source").value });
    next();
  };
  $("next-drill").onclick = next;
  $("show-proof").onclick = () => answerWith(null);
  drills.onChange(draw);
}

export function enter() {
  if (drills.state.posed) draw();
  else next();
}
