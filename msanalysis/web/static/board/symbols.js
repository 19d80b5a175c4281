// A grid is a list of rows as the API writes them. Cells are [row, col], from 1.

import { limits } from "../common/info.js";

export const isHidden = (symbol) => symbol === "?" || symbol === "F";
export const isClue = (symbol) => /^\d/.test(symbol);
export const isSame = (cell, other) => `${cell}` === `${other}`;

export function symbolsOf(grid) {
  const isSpaced = grid.some((row) => row.includes(" "));
  return grid.map((row) => (isSpaced ? row.trim().split(/ +/) : [...row]));
}

export function gridOf(symbols) {
  const isSpaced = symbols.some((row) => row.some((symbol) => symbol.length > 1));
  return symbols.map((row) => (isSpaced ? `${row.join(" ")} ` : row.join("")));
}

export const symbolAt = (grid, [row, col]) => symbolsOf(grid)[row - 1]?.[col - 1];
export const sizeOf = (grid) => [grid.length, symbolsOf(grid)[0].length];
export const mapped = (grid, change) =>
  gridOf(symbolsOf(grid).map((row, r) => row.map((symbol, c) => change(symbol, [r + 1, c + 1]))));
export const cellsWith = (grid, wanted) =>
  symbolsOf(grid).flatMap((row, r) => row.flatMap((symbol, c) => (symbol === wanted ? [[r + 1, c + 1]] : [])));

// The position with the grids that came before it. Only ranks change, and a request has room for only so many.
export function withHistory(position, earlier) {
  const [rows, cols] = sizeOf(position.grid);
  return {
    ...position,
    history: position.clues === "ranked" ? earlier.slice(-Math.floor(limits.history_cells / (rows * cols))) : [],
  };
}
