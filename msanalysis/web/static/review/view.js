// The Review view: a played game's verdict, its guesses and mistakes, and the board at any move.

import { study } from "../analyse/history.js";
import { Grid } from "../board/grid.js";
import { withHistory } from "../board/symbols.js";
import { Latest } from "../common/api.js";
import { $, element, factList, fill, isTyping, option } from "../common/dom.js";
import { onPick } from "../common/files.js";
import { ruleOf, wordsOf } from "../common/variants.js";
import { currentView } from "../common/views.js";
import { percent, plusMinus } from "../common/words.js";
import { practise } from "../play/table.js";
import { drawChart } from "./chart.js";
import { addGames, nameOf, requestFor, review, reviewAll, shownGame, update } from "./games.js";
import { firstToShow, inBrief, isMistake, isRisky, nearest, riskyMoves } from "./moves.js";
import { fetchPar, parOf, parScene } from "./par.js";

export const take = addGames;

const INVITATION =
  "Drop replays here: AVF, RMV, EVF, MVF, RAWVF or saved games. Or play a game, and press “Review this game”.";
const SEEKERS = {
  "previous-guess": [-1, isRisky],
  "next-guess": [1, isRisky],
  "previous-mistake": [-1, isMistake],
  "next-mistake": [1, isMistake],
};
const searching = new Latest();
// `drawn` is the game as it was last drawn, so that other games' reviews do not disturb it as they arrive.
let grid, drawn;

const within = (number, most) => Math.min(Math.max(number, 0), most);
const moveIn = (game) => game.at ?? firstToShow(game.found);

function showMove(number) {
  const { key, found } = shownGame();
  update(key, { at: within(number, found.moves.length), parAt: null });
  $("replayed").scrollIntoView({ block: "nearest" });
}

function stepBy(steps) {
  const game = shownGame();
  if (game.parAt == null) showMove(moveIn(game) + steps);
  else update(game.key, { parAt: within(game.parAt + steps, parOf(game)?.clicks.length ?? 0) });
}

function moveScene(found, at) {
  const { moves, hit } = found;
  const move = moves[at];
  const fatal = hit && at >= moves.length - 1 ? [hit] : [];
  if (!move) {
    const mine = found.result === "unfinished" ? [] : found.layout;
    return {
      grid: found.grid,
      layers: { mine, fatal, wrong: found.wrong_flags },
      title: "The end",
      text: found.summary,
    };
  }
  const best = move.best && move.kind !== "best-guess" ? [move.best] : [];
  const chance =
    move.win_chance != null && `The win chance before it was ${percent(move.win_chance)}${plusMinus(move.win_error)}.`;
  const told = [move.text, fatal.length && `The mine that was hit is at ${hit}.`, chance].filter(Boolean).join(" ");
  const layers = { target: [move.cell, ...move.guessed], best, proof: move.proof_clues, mine: fatal, fatal };
  return { grid: move.grid, layers, title: `Move ${at + 1} of ${moves.length}`, text: `${told}\n${move.proof ?? ""}` };
}

function sceneOf(game) {
  if (game.parAt == null) return moveScene(game.found, moveIn(game));
  const par = parOf(game);
  return par
    ? parScene(par, game.parAt)
    : { grid: game.found.grid, layers: {}, title: "Looking for par's clicks…", text: "" };
}

function drawScene(game) {
  const scene = sceneOf(game);
  grid.draw({ ...game.found, grid: scene.grid }, scene.layers);
  grid.reveal(scene.layers.target?.[0] ?? scene.layers.fatal?.[0]);
  $("move-title").textContent = scene.title;
  $("move-text").replaceChildren(...grid.linked(scene.text));
  $("verdict").scrollTop = 0;
}

function lookForPar(game) {
  searching.run(async (signal) => {
    try {
      await fetchPar(game, signal);
    } catch (error) {
      if (!signal.aborted) update(game.key, { parAt: null });
      throw error;
    }
    drawn = null;
    draw();
  });
}

function drawButtons(game) {
  const moves = game?.found?.moves ?? [];
  const isPar = game?.parAt != null;
  const at = game?.found ? moveIn(game) : 0;
  $("move-back").disabled = isPar ? game.parAt === 0 : at === 0;
  $("move-on").disabled = isPar ? game.parAt === parOf(game)?.clicks.length : at === moves.length;
  for (const [id, [, isWanted]] of Object.entries(SEEKERS)) $(id).disabled = !moves.some(isWanted);
  $("try-again").disabled = isPar || !moves[at];
  $("move-study").disabled = isPar || !game?.found;
  $("par").disabled = game?.found?.par == null;
  $("par").ariaPressed = `${isPar}`;
}

function drawGuesses(game) {
  const guesses = game?.found
    ? riskyMoves(game.found).map((move) => [move.number, inBrief(move), isMistake(move)])
    : [];
  $("guesses-title").textContent = guesses.length ? "Guesses and mistakes" : "";
  fill($("guesses"), guesses, ([number, text, isWrong]) =>
    element(
      "li",
      {},
      element("button", { value: number, className: isWrong ? "mistake" : "", onclick: () => showMove(number) }, text),
    ),
  );
  for (const button of $("guesses").querySelectorAll("button"))
    button.ariaCurrent = Number(button.value) === moveIn(game) ? "step" : null;
}

function draw() {
  const game = shownGame();
  const found = game?.found;
  if (currentView() !== "review") return;
  fill(
    $("review-games"),
    review.state.games.map((one) => [one.key, nameOf(one)]),
    ([key, name]) => option(key, name),
  );
  $("review-games").value = game?.key ?? "";
  $("review-games").disabled = !game;
  if (game && game === drawn) return;
  drawn = game;
  if (game?.parAt != null && !parOf(game)) lookForPar(game);
  drawButtons(game);
  drawGuesses(game);
  $("review-summary").textContent = found?.summary ?? "";
  $("review-rule").textContent = found ? ruleOf(wordsOf(found)) : "";
  $("review-facts").replaceChildren(...factList(found?.facts ?? []));
  if (found) {
    drawScene(game);
    drawChart($("chart"), found, moveIn(game), showMove);
  } else {
    grid.clear();
    Object.assign($("chart"), { onclick: null }).replaceChildren();
    $("move-title").textContent = game && !game.error ? `Reviewing ${nameOf(game)}…` : "";
    $("move-text").textContent = game ? (game.error ?? "") : INVITATION;
  }
}

function studyMove() {
  const { found } = shownGame();
  const { mines, clues, variant, moves } = found;
  const at = moveIn(shownGame());
  study(
    withHistory(
      { grid: (moves[at] ?? found).grid, mines, clues, variant },
      moves.slice(1, at).map((move) => move.grid),
    ),
  );
}

function arrowKeys(event) {
  const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (!steps || currentView() !== "review" || !shownGame()?.found || event.altKey || event.metaKey || isTyping(event))
    return;
  event.preventDefault();
  stepBy(steps);
}

export function setUp() {
  grid = new Grid($("replayed"));
  $("move-back").onclick = () => stepBy(-1);
  $("move-on").onclick = () => stepBy(1);
  for (const [id, [direction, isWanted]] of Object.entries(SEEKERS)) {
    $(id).onclick = () => showMove(nearest(shownGame().found.moves, moveIn(shownGame()), direction, isWanted));
  }
  $("try-again").onclick = () => practise({ file: requestFor(shownGame()), move: moveIn(shownGame()) + 1 });
  $("move-study").onclick = studyMove;
  $("par").onclick = () => update(shownGame().key, { parAt: shownGame().parAt == null ? 0 : null });
  $("review-games").onchange = ({ target }) => review.change({ shown: target.value });
  onPick($("review-file"), addGames);
  document.addEventListener("keydown", arrowKeys);
  review.onChange(draw);
}

export function enter() {
  draw();
  reviewAll();
}
