// The Analyse view: what the server says of the position.

import { $, Latest, call, element, factList, percent, pointerIsUp, showError } from "../common/api.js";
import * as editing from "./editing.js";
import { Grid, layersOf } from "../board/grid.js";
import * as intake from "./intake.js";
import { address, follow, onChange, state } from "./history.js";
import * as stepping from "./stepping.js";

const [analysing, explaining, exporting] = [new Latest(), new Latest(), new Latest()];
let analysis, proof, grid, limits;

const request = (more) => ({ position: state.position, trust_flags: state.trust, unsure: state.unsure ?? [], ...more });

function draw() {
  const shown = proof ? { proof: proof.clues, target: [proof.cell], groups: proof.groups } : stepping.layers();
  const clicked = state.position.clicked ? [state.position.clicked] : [];
  grid.draw(state.position.grid, { ...layersOf(analysis), unsure: state.unsure, fatal: clicked, ...shown });
}

function refresh() {
  analysis = proof = null;
  explaining.cancel();
  showError(null);
  $("said").textContent = "";
  $("findings").classList.add("stale");
  draw();
  analysing.run(async (signal) => {
    $("busy").hidden = false;
    try {
      await pointerIsUp();
      signal.throwIfAborted();
      showSurroundings();
      // The heat map comes first, since the win chance can take much longer.
      const doubts = { assumed_mines: state.assumed ?? null };
      show(await call("analyze", request(doubts), { signal }));
      const hasOdds = analysis.optimal.length && analysis.cells.every((cell) => cell.mine !== null) && !analysis.estimated;
      if (hasOdds) show(await call("analyze", request({ ...doubts, best: true }), { signal }));
    } catch (error) {
      if (!signal.aborted && !analysis) $("facts").replaceChildren();
      throw error;
    } finally {
      if (!signal.aborted) $("busy").hidden = true;
    }
  });
}

function showSurroundings() {
  $("title").textContent = state.position.title ?? "";
  $("notes").textContent = state.notes ?? "";
  $("shot").hidden = !state.picture;
  if (state.picture) $("shot-image").src = state.picture;
  $("why").hidden = $("candidates").hidden = true;
  $("layouts").replaceChildren();
}

function candidateRow({ cell, mine, progress, win_chance, win_error, tied }, rank) {
  const win = percent(win_chance) + (win_error ? ` ± ${(100 * win_error).toFixed(1)}` : "");
  const texts = [`${cell}${tied && rank ? " ≈" : ""}`, percent(1 - mine), progress == null ? "?" : percent(progress), win];
  return element("tr", {}, ...texts.map((text) => element("td", {}, text)));
}

function show(answer) {
  analysis = answer;
  $("findings").classList.remove("stale");
  $("facts").replaceChildren(...factList(answer.facts));
  $("candidates").hidden = answer.candidates.length < 2;
  $("candidate-rows").replaceChildren(...answer.candidates.map(candidateRow));
  draw();
}

function layoutFigure(mines, other, cell, caption) {
  const board = element("div", { className: "small", ariaLabel: caption });
  const elsewhere = new Set(other.map(String));
  const here = new Set(mines.map(String));
  const differing = [...mines.filter((c) => !elsewhere.has(`${c}`)), ...other.filter((c) => !here.has(`${c}`))];
  new Grid(board).draw(state.position.grid, { mine: mines, safe: differing, target: [cell] });
  return element("figure", {}, element("figcaption", {}, caption), element("div", { className: "scroll" }, board));
}

function explain(cell) {
  explaining.run(async (signal) => {
    showError(null);
    proof = await call("explain", request({ cell }), { signal });
    const [mined, clear] = proof.layouts;
    $("why-text").textContent = proof.text;
    $("layouts").replaceChildren(...(mined ? [
      layoutFigure(mined, clear, proof.cell, `With a mine at ${proof.cell}`),
      layoutFigure(clear, mined, proof.cell, `With no mine at ${proof.cell}`),
    ] : []));
    $("why").hidden = false;
    draw();
  });
}

function inspect(cell) {
  if (state.layout && analysis?.safe.some((safe) => `${safe}` === `${cell}`)) stepping.open(cell);
  else explain(cell);
}

function download() {
  exporting.run(async (signal) => {
    const { filename, base64, notes } = await call("export", request({ format: $("format").value }), { signal });
    const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
    element("a", { href, download: filename }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    $("said").textContent = notes.join(". ");
  });
}

async function share() {
  const link = new URL(address(), location).href;
  const copied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
  if (link.endsWith(address())) $("said").textContent = copied ? "The link is copied." : "Copy the address from the address bar.";
}

export function setUp(info) {
  limits = info.limits;
  grid = new Grid($("position"), editing.setUp(limits, inspect));
  intake.setUp(limits);
  stepping.setUp(draw);
  onChange(refresh);
  $("easiest").onclick = () => explain(null);
  $("why-close").onclick = () => {
    [proof, $("why").hidden] = [null, true];
    draw();
  };
  $("download").onclick = download;
  $("share").onclick = share;
}

export function enter() {
  try {
    follow(location.hash, limits.side);
  } catch (error) {
    follow("", limits.side);
    showError(error.message);
  }
}
