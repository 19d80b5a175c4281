// The kinds of move in a review. Moves are counted from 0 here, and the one after the last stands for the end.

import { percent, plusMinus } from "../common/words.js";

export const isMistake = (move) => move.is_mistake;
export const isRisky = ({ kind }) => !["first", "safe"].includes(kind);
export const riskyMoves = ({ moves }) => moves.map((move, number) => ({ ...move, number })).filter(isRisky);

// Where a review opens: at the fatal move, or else at the first mistake.
export const firstToShow = ({ result, moves }) =>
  result === "lost" ? moves.length - 1 : Math.max(0, moves.findIndex(isMistake));

// The nearest move of a kind, forward (1) or back (-1), going round at the end.
export function nearest(moves, from, direction, isWanted) {
  const numbers = moves.flatMap((move, number) => (isWanted(move) ? [number] : []));
  return direction > 0
    ? (numbers.find((number) => number > from) ?? numbers[0])
    : (numbers.findLast((number) => number < from) ?? numbers.at(-1));
}

export function inBrief({ number, cell, kind, mine, cost, cost_error }) {
  const risk = mine == null || mine === 1 ? "" : `, ${percent(mine)} risk`;
  const price = cost && kind !== "best-guess" ? `, cost ${(100 * cost).toFixed(1)}${plusMinus(cost_error)} points` : "";
  return `Move ${number + 1} at ${cell}: ${kind === "unknown" ? "not judged" : kind.replace("-", " ")}${risk}${price}`;
}
