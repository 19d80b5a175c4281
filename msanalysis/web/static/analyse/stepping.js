// The layout behind a position: its verdict, its steps one by one, and playing or mending it.

import { $, Latest, call, pointerIsUp, sentences } from "../common/api.js";
import * as play from "../play/view.js";
import { change, onChange, state } from "./history.js";

const [solving, acting] = [new Latest(), new Latest()];
let asked, solved, redraw;

const current = () => (state.layout && solved ? solved.steps[state.step] : null);

export function layers() {
  const step = current();
  return step ? { proof: step.clues, target: [...step.safe, ...step.mines], groups: step.groups } : {};
}

// The number after the last step stands for the end.
function showStep(step) {
  const grid = solved.grids[solved.steps[step]?.grid ?? solved.last];
  change({ step, position: { ...state.position, grid }, notes: null });
}

function describe() {
  const [step, count] = [current(), solved?.steps.length ?? 0];
  $("layout").hidden = !state.layout;
  $("layout-verdict").textContent = solved ? { cleared: "It needs no guess", stuck: "It needs a guess" }[solved.end] ?? "Not known" : "Solving…";
  $("layout-text").textContent = solved?.text ?? "";
  $("stepper").hidden = !state.layout || !solved;
  $("step-text").textContent = step ? `Step ${state.step + 1} of ${count} (${step.kind}). ${step.text}` : "";
  $("step-back").disabled = !count || state.step === 0;
  $("step-on").disabled = !count || state.step === count;
  $("step-hardest").disabled = !count;
  $("mend").hidden = solved?.end !== "stuck";
}

function follow() {
  acting.cancel();
  if (state.layout !== asked) {
    [asked, solved] = [state.layout, null];
    solving.run(async (signal) => {
      if (!asked) return;
      solved = await call("steps", { layout: asked }, { signal });
      describe();
      redraw();
    });
  }
  pointerIsUp().then(describe);
}

// After cells were opened by hand, the next step is the first that still has something to prove.
function nextStep() {
  if (state.step != null) return state.step + 1;
  const isDue = ({ safe }) => safe.some(([row, col]) => "?F".includes(state.position.grid[row - 1][col - 1]));
  const due = solved.steps.findIndex(isDue);
  if (due < 0) return solved.steps.length;
  return solved.steps.slice(0, due).findLastIndex(({ safe }) => safe.length) + 1;
}

export function open(cell) {
  acting.run(async (signal) => {
    const grid = await call("open", { layout: state.layout, grid: state.position.grid, cell }, { signal });
    change({ step: null, position: { ...state.position, grid }, notes: null });
  });
}

function mend() {
  acting.run(async (signal) => {
    $("layout-text").textContent = "Mending…";
    try {
      const { layout, text } = await call("mend", { layout: state.layout }, { signal });
      const steps = await call("steps", { layout }, { signal });
      [asked, solved] = [layout, steps];
      change({ layout, step: 0, position: { ...state.position, grid: steps.grids[0] }, notes: sentences([text]) });
    } finally {
      describe();
    }
  });
}

export function setUp(draw) {
  redraw = draw;
  const difficulty = ({ grade, clues }) => 100 * grade + clues.length;
  $("step-on").onclick = () => showStep(nextStep());
  $("step-back").onclick = () => showStep(Math.max(0, (state.step ?? nextStep()) - 1));
  $("step-hardest").onclick = () => {
    const all = solved.steps.map(difficulty);
    showStep(all.indexOf(Math.max(...all)));
  };
  $("play-layout").onclick = () => play.practise({ layout: state.layout });
  $("mend").onclick = mend;
  onChange(follow);
}
