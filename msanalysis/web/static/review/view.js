// The Review view: a played game's verdict, its win chance move by move, and the board at any move.

import { addressOf } from "../analyse/address.js";
import { $, Latest, call, factList, go, percent } from "../common/api.js";
import { drawChart, isMistake } from "./chart.js";
import { Grid } from "../board/grid.js";
import * as play from "../play/view.js";

const reviewing = new Latest();
let grid, file, review, at;

// Move numbers count from 0 here, and the one after the last stands for the end of the game.
function showMove(number) {
  at = Math.min(Math.max(number, 0), review.moves.length);
  const move = review.moves[at];
  if (move) {
    const best = move.best && move.kind !== "best-guess" ? [move.best] : [];
    grid.draw(move.grid, { target: [move.cell], best, proof: move.proof_clues });
  } else grid.draw(review.grid, { mine: review.result === "unfinished" ? [] : review.layout, wrong: review.wrong_flags });
  const chance = move?.win_chance == null ? "" : ` The win chance before it was ${move.win_error ? "about " : ""}${percent(move.win_chance)}.`;
  $("move-title").textContent = move ? `Move ${at + 1} of ${review.moves.length}` : "The end";
  $("move-text").textContent = move ? `${move.text}${chance}\n${move.proof ?? ""}` : "";
  [$("move-back").disabled, $("move-on").disabled] = [at === 0, !move];
  $("next-mistake").disabled = !review.moves.some(isMistake);
  $("try-again").disabled = !move;
  $("move-study").href = addressOf({ grid: (move ?? review).grid, mines: review.mines, clues: review.rules === "ranked" ? "ranked" : "classic" });
  drawChart($("chart"), review, at, showMove);
}

export function open(source) {
  [file, review] = [source, null];
  go("#review");
  $("review-summary").textContent = "Reviewing…";
  $("review-name").textContent = source.name ?? "";
  $("review-stage").hidden = $("chart-card").hidden = true;
  $("review-facts").replaceChildren();
  reviewing.run(async (signal) => {
    try {
      review = await call("review", source, { signal });
    } finally {
      if (!signal.aborted) $("review-summary").textContent = review?.summary ?? "This game could not be reviewed.";
    }
    $("review-stage").hidden = $("chart-card").hidden = false;
    $("review-facts").replaceChildren(...factList(review.facts));
    showMove(review.result === "lost" ? review.moves.length - 1 : Math.max(0, review.moves.findIndex(isMistake)));
  });
}

function nextMistake() {
  const later = review.moves.findIndex((move, number) => number > at && isMistake(move));
  showMove(later < 0 ? review.moves.findIndex(isMistake) : later);
}

export function setUp() {
  grid = new Grid($("replayed"));
  $("move-back").onclick = () => showMove(at - 1);
  $("move-on").onclick = () => showMove(at + 1);
  $("next-mistake").onclick = nextMistake;
  $("try-again").onclick = () => play.practise({ file, move: at + 1 });
  document.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (!step || !review || $("review").hidden || event.altKey || event.metaKey) return;
    event.preventDefault();
    showMove(at + step);
  });
}
