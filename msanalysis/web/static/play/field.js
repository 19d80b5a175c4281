// How a game looks: its board, its counters, and what is said about it.

import { addressOf } from "../analyse/address.js";
import { $ } from "../common/api.js";
import { layersOf } from "../board/grid.js";

export const isOver = ({ state }) => state === "won" || state === "lost";

function layers({ overlay, layout, loss, last, wrong_flags }, hint) {
  const all = layersOf(overlay);
  if (layout) Object.assign(all, { mine: layout, wrong: wrong_flags });
  if (loss) Object.assign(all, { fatal: [loss.cell], optimal: loss.optimal, best: loss.best ? [loss.best] : [] });
  if (hint) Object.assign(all, { proof: hint.clues, target: [hint.cell], groups: hint.groups });
  if (!$("watching").hidden && last && !layout) all.last = [last];
  return all;
}

function words(game, hint) {
  const who = game.agent ? `The ${game.agent} agent` : "You";
  if (game.loss) return [`${who} lost`, game.loss.text];
  if (game.state === "won" && game.has_seen_mines) return ["Cleared", "The mines had been shown, so this is no fair win."];
  if (game.state === "won") return [`${who} won!`, `Cleared in ${game.seconds.toFixed(1)} seconds.`];
  if (hint) return ["Hint", hint.text];
  const isBlind = $("overlay").checked && game.state === "playing" && !game.overlay?.exact;
  return isBlind ? ["No probabilities", "This position was too hard to count within the budget."] : [];
}

export function drawGame(grid, game, hint) {
  const { position, state, mode } = game;
  const [title, text] = words(game, hint);
  grid.draw(position.grid, layers(game, hint));
  $("playing").textContent = `${mode}, ${position.grid[0].length}x${position.grid.length}, ${position.mines} mines${game.has_seen_mines ? "; its mines have been shown" : ""}`;
  $("mines-left").textContent = game.mines_left;
  $("hint").disabled = state !== "playing";
  $("undo").disabled = !game.last;
  $("run").disabled = $("step").disabled = isOver(game);
  $("chord-help").hidden = mode === "ranked";
  $("outcome").hidden = !title;
  $("outcome-title").textContent = title ?? "";
  $("outcome-text").textContent = text ?? "";
  $("review-game").hidden = !isOver(game);
  $("study").hidden = !game.loss && !hint;
  $("study").href = addressOf(game.loss?.position ?? position);
  $("study").textContent = `Open this position in Analyse${mode === "ranked" ? ", without the earlier ranks" : ""}`;
}
