// How a game looks: its board, its counters, and what is said about it.

import { layersOf, proofLayers } from "../board/faces.js";
import { $, bringIntoView } from "../common/dom.js";
import { currentView } from "../common/views.js";
import { capital, sentences } from "../common/words.js";
import { isOver, nameOf, play } from "./games.js";
import { table } from "./table.js";

// What was last said, so that it is scrolled to only once.
let said;

function layers({ overlay, layout, loss, last, wrong_flags }, hint) {
  const all = layersOf(overlay);
  if (layout) Object.assign(all, { mine: layout, wrong: wrong_flags });
  if (loss) Object.assign(all, { fatal: [loss.cell], optimal: loss.optimal, best: loss.best ? [loss.best] : [] });
  if (hint) Object.assign(all, proofLayers(hint));
  if (currentView() === "watch" && last && !layout) all.last = [last];
  return all;
}

const called = (player) => (player === "you" ? player : `the ${player} agent`);

function onAWin({ players, has_seen_mines, was_helped, seconds }) {
  const who = new Intl.ListFormat("en").format(players.map(called));
  const ending = was_helped && players.includes("you") ? ", with hints or Cheat mode" : "!";
  if (!players.length) return ["Cleared", "The first click opened it all."];
  if (has_seen_mines) return [`Cleared by ${who}`, "The mines had been shown, so this is no fair win."];
  return [
    players.length > 1 ? `Cleared by ${who}` : `${capital(who)} won${ending}`,
    `Cleared in ${seconds.toFixed(1)} seconds.`,
  ];
}

function words(game, hint) {
  if (game.loss) return [`${capital(called(game.agent ?? "you"))} lost`, game.loss.text];
  if (game.state === "won") return onAWin(game);
  if (hint) return ["Hint", hint.text];
  const isBlind = play.state.overlay && game.state === "playing" && !game.overlay?.exact;
  return isBlind ? ["No exact probabilities", "This position was too hard to count within the budget."] : ["", ""];
}

export function drawTimer() {
  const { game, seenAt } = table;
  if (game)
    $("timer").textContent = Math.floor(
      game.seconds + (game.state === "playing" ? (performance.now() - seenAt) / 1000 : 0),
    );
}

export function draw(grid) {
  const { game, hint } = table;
  $("hint").disabled = game?.state !== "playing";
  $("undo").disabled = !game?.can_undo;
  $("review-game").disabled = !game?.can_review;
  $("study").disabled = !game || game.state === "ready";
  if (!game) return;
  const [title, text] = words(game, hint);
  grid.draw(game.position, layers(game, hint));
  $("playing").textContent =
    `${nameOf(game)}${game.has_seen_mines && !isOver(game) ? "; its mines have been shown" : ""}`;
  $("rule").textContent = `${game.rule} ${game.note ? sentences([game.note]) : ""}`;
  $("mines-left").textContent = game.mines_left ?? "?";
  $("chord-help").hidden = !game.can_chord;
  $("outcome").hidden = !title;
  $("hint-close").hidden = !hint;
  $("outcome-title").textContent = title;
  $("outcome-text").replaceChildren(...grid.linked(text));
  drawTimer();
  if (currentView() === "watch") grid.reveal(game.last);
  if (text && text !== said) {
    grid.reveal(hint?.cell ?? game.loss?.cell);
    bringIntoView($("game-answer"));
  }
  said = text;
}
