// The Analyse view: what the server says of the position.

import { layersOf, proofLayers } from "../board/faces.js";
import { Grid } from "../board/grid.js";
import { isHidden, isSame, symbolAt } from "../board/symbols.js";
import { Latest, call } from "../common/api.js";
import { $, bringIntoView, element, factList, tableRow } from "../common/dom.js";
import { clearMessage, showError } from "../common/messages.js";
import { ruleOf, wordsOf } from "../common/variants.js";
import { currentView } from "../common/views.js";
import { percent, plusMinus } from "../common/words.js";
import * as editing from "./editing.js";
import { follow, onNewSheet, sheet } from "./history.js";
import * as intake from "./intake.js";
import * as saving from "./saving.js";
import * as screenshot from "./screenshot.js";
import * as stepping from "./stepping.js";

export { take } from "./intake.js";

const analysing = new Latest();
const explaining = new Latest();
// `analysed` is the sheet that the analysis is for, or is on its way for.
let grid, analysed, analysis, proof;

const request = (more) => ({
  position: sheet().position,
  trust_flags: Boolean(sheet().trust),
  unsure: sheet().unsure ?? [],
  ...more,
});

function drawBoard() {
  const { position, unsure } = sheet();
  const told = proof ? proofLayers(proof) : stepping.layers();
  grid.draw(position, { ...layersOf(analysis), unsure, fatal: position.clicked && [position.clicked], ...told });
  if (told.target) grid.reveal(told.target[0]);
}

function drawSheet() {
  const { position, note, warnings } = sheet();
  $("title").textContent = position.title ?? "";
  $("notes").textContent = [note, warnings].filter(Boolean).join(" ");
  $("variant-rule").textContent = ruleOf(wordsOf(position));
  screenshot.draw();
}

function candidateRow({ cell, mine, progress, win_chance, win_error, tied }, rank) {
  const name = `${cell}${tied && rank && win_error ? " ≈" : ""}`;
  return tableRow([
    name,
    percent(1 - mine),
    progress == null ? "?" : percent(progress),
    percent(win_chance) + plusMinus(win_error),
  ]);
}

function drawFindings([[, answer], ...facts], candidates = []) {
  $("findings").classList.remove("faded");
  $("answer").replaceChildren(...grid.linked(answer));
  $("facts").replaceChildren(...factList(facts, (text) => grid.linked(text)));
  $("candidates").hidden = candidates.length < 2;
  $("candidates").caption.hidden = !candidates.slice(1).some(({ tied, win_error }) => tied && win_error);
  $("candidate-rows").replaceChildren(...candidates.map(candidateRow));
}

// A win chance is over every layout that fits. Beside a verdict on one layout it would mislead, until a guess is
// forced. It also assumes that each safe cell has a number, which a level need not give, and that no cell is unread.
function wantsWinChance() {
  const { playable, unsure } = sheet();
  if (unsure?.length) return false;
  if (playable && (analysis.safe.length || playable.level?.solution.some((row) => row.includes("s")))) return false;
  return analysis.optimal.length > 0 && !analysis.estimated && analysis.cells.every((cell) => cell.mine !== null);
}

async function ask(best, signal) {
  analysis = await call("analyze", request({ assumed_mines: sheet().assumed ?? null, best }), { signal });
  drawBoard();
  drawFindings(analysis.facts, analysis.candidates);
}

// The heat map comes first, since the win chance can take much longer.
async function analyseSheet(signal) {
  $("busy").hidden = false;
  try {
    await ask(false, signal);
    if (!proof && !stepping.layers().target && !analysis.safe.some((cell) => grid.isInSight(cell)))
      grid.reveal(analysis.optimal[0]);
    if (wantsWinChance()) await ask(true, signal);
  } catch (error) {
    if (signal.aborted) return;
    analysed = null;
    if (!analysis) drawFindings([["Answer", error.message]]);
    throw error;
  } finally {
    if (!signal.aborted) $("busy").hidden = true;
  }
}

function refresh() {
  if (currentView() !== "analyse") return;
  if (analysed !== sheet()) {
    analysed = sheet();
    analysis = null;
    clearMessage();
    closeProof();
    $("findings").classList.add("faded");
    drawSheet();
    analysing.run(analyseSheet);
  }
  stepping.refresh();
  drawBoard();
}

function layoutFigure(mines, other, caption) {
  const board = element("div", { className: "small-board" });
  const here = new Set(mines.map(String));
  board.dataset.label = caption;
  new Grid(board).draw(sheet().position, {
    mine: mines,
    safe: other.filter((cell) => !here.has(`${cell}`)),
    target: [proof.cell],
  });
  return element("figure", {}, element("figcaption", { className: "quiet" }, caption), board);
}

function explain(cell) {
  explaining.run(async (signal) => {
    proof = await call("explain", request({ cell }), { signal });
    const [mined, clear] = proof.layouts;
    $("why-text").replaceChildren(...grid.linked(proof.text));
    $("layouts").replaceChildren(
      ...(mined
        ? [
            layoutFigure(mined, clear, `With a mine at ${proof.cell}`),
            layoutFigure(clear, mined, `With no mine at ${proof.cell}`),
          ]
        : []),
    );
    $("why").hidden = false;
    drawBoard();
    bringIntoView($("analysis"));
  });
}

function closeProof() {
  explaining.cancel();
  proof = null;
  $("why").hidden = true;
}

function inspect(cell) {
  const isProvedSafe =
    analysis?.safe.some((safe) => isSame(safe, cell)) && !analysis.by_trust.some((one) => isSame(one, cell));
  if (sheet().playable && isProvedSafe) stepping.open(cell);
  else if (isHidden(symbolAt(sheet().position.grid, cell))) explain(cell);
}

export function setUp() {
  grid = new Grid($("position"), editing.setUp(inspect));
  intake.setUp();
  saving.setUp();
  stepping.setUp(grid, drawBoard);
  onNewSheet(refresh);
  $("easiest").onclick = () => explain(null);
  $("why-close").onclick = () => {
    closeProof();
    drawBoard();
  };
  addEventListener("keydown", ({ key }) => key === "Escape" && proof && $("why-close").click());
}

export function enter() {
  let fault;
  try {
    follow(location.hash);
  } catch (error) {
    fault = error;
    follow("");
  }
  refresh();
  if (fault) showError(fault.message);
}
