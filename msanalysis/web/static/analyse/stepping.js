// The layout or level behind a position: its verdict, its steps one by one, and playing or mending it.

import { cellsWith, isHidden, mapped, symbolAt, withHistory } from "../board/symbols.js";
import { Latest, call } from "../common/api.js";
import { $, bringIntoView } from "../common/dom.js";
import { sentences } from "../common/words.js";
import { practise } from "../play/table.js";
import { change, sheet } from "./history.js";

const VERDICTS = { cleared: "It needs no guess", stuck: "It needs a guess", budget: "Not known" };
const solving = new Latest();
const acting = new Latest();
// The solution, and the JSON of the board that it is for.
let solved = null;
let solvedFor = "null";
let grid, redraw;

const current = () => solved?.steps[sheet().step];

export function layers() {
  const step = current();
  return step ? { proof: step.clues, target: [...step.safe, ...step.mines], groups: step.groups } : {};
}

// The number after the last step stands for the end.
function showStep(step) {
  const { position } = sheet();
  const number = solved.steps[step]?.grid ?? solved.last;
  const flags = new Set(cellsWith(position.grid, "F").map(String));
  const flagged = mapped(solved.grids[number], (symbol, cell) =>
    symbol === "?" && flags.has(`${cell}`) ? "F" : symbol,
  );
  change({ step, position: withHistory({ ...position, grid: flagged }, solved.grids.slice(0, number)) });
  bringIntoView($("analysis"));
}

// After cells were opened by hand, the next step is the first that still has something to prove.
function nextStep() {
  const { step, position } = sheet();
  if (step != null) return step + 1;
  const due = solved.steps.findIndex(({ safe }) => safe.some((cell) => isHidden(symbolAt(position.grid, cell))));
  if (due < 0) return solved.steps.length;
  return solved.steps.slice(0, due).findLastIndex(({ safe }) => safe.length) + 1;
}

function draw() {
  const { playable, step } = sheet();
  const count = solved?.steps.length ?? 0;
  $("layout").hidden = !playable;
  $("layout-verdict").textContent = solved ? VERDICTS[solved.end] : "Solving…";
  $("layout-text").textContent = solved?.text ?? "";
  const told = current() && `Step ${step + 1} of ${count} (${current().kind}). ${current().text}`;
  $("step-text").replaceChildren(...(told ? grid.linked(told) : []));
  $("step-back").disabled = !count || step === 0;
  $("step-on").disabled = !count || step >= count;
  $("step-hardest").disabled = !count;
  $("mend").disabled = solved?.end !== "stuck" || sheet().position.clues === "ranked";
  $("play-layout").disabled = !playable;
}

export function refresh() {
  const playable = sheet().playable ?? null;
  acting.cancel();
  if (JSON.stringify(playable) !== solvedFor) {
    solved = null;
    solvedFor = JSON.stringify(playable);
    solving.run(async (signal) => {
      if (!playable) return;
      try {
        solved = await call("steps", playable, { signal });
      } catch (error) {
        if (signal.aborted) return;
        solvedFor = "";
        $("layout-verdict").textContent = VERDICTS.budget;
        throw error;
      }
      draw();
      redraw();
    });
  }
  draw();
}

export function open(cell) {
  acting.run(async (signal) => {
    const { playable, position } = sheet();
    const opened = await call("open", { ...playable, grid: position.grid, cell }, { signal });
    change({
      step: null,
      position: withHistory({ ...position, grid: opened }, [...(position.history ?? []), position.grid]),
    });
  });
}

function mend() {
  acting.run(async (signal) => {
    $("layout-text").textContent = "Mending…";
    try {
      const { layout, level, text } = await call("mend", sheet().playable, { signal });
      const playable = { layout, level };
      solved = await call("steps", playable, { signal });
      solvedFor = JSON.stringify(playable);
      change({
        playable,
        step: null,
        position: { ...sheet().position, grid: solved.grids[0] },
        note: sentences([text]),
      });
    } finally {
      draw();
    }
  });
}

export function setUp(board, drawBoard) {
  grid = board;
  redraw = drawBoard;
  $("step-on").onclick = () => showStep(nextStep());
  $("step-back").onclick = () => showStep(Math.max(0, Math.min(sheet().step ?? nextStep(), solved.steps.length) - 1));
  $("step-hardest").onclick = () => showStep(solved.hardest);
  $("play-layout").onclick = () => practise(sheet().playable);
  $("mend").onclick = mend;
}
