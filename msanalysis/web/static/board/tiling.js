// Where each cell lies, as in our pictures. Rows and columns count from 0 here, and a square's side is UNIT.

export const UNIT = 40;
const HEIGHT = Math.sqrt(3) / 2; // of a triangle whose side is 1
const SIDE = 1.7 * UNIT; // of a triangle, which must be larger to leave room for its text
const HALF = UNIT / 2;
const RADIUS = UNIT / Math.sqrt(3); // of a hexagon

const pointsUp = (row, col) => (row + col) % 2 === 0;

// Each tiling gives a cell's centre, its corners around that centre, and the size of a whole board.
export const TILINGS = {
  square: {
    centre: (row, col) => [col * UNIT + HALF, row * UNIT + HALF],
    corners: () => [
      [-HALF, -HALF],
      [HALF, -HALF],
      [HALF, HALF],
      [-HALF, HALF],
    ],
    size: (rows, cols) => [cols * UNIT, rows * UNIT],
  },
  hexagon: {
    centre: (row, col) => [col * UNIT + HALF + (row % 2) * HALF, RADIUS + row * HEIGHT * UNIT],
    corners: () =>
      [
        [0, -1],
        [1, -0.5],
        [1, 0.5],
        [0, 1],
        [-1, 0.5],
        [-1, -0.5],
      ].map(([x, y]) => [x * HALF, y * RADIUS]),
    size: (rows, cols) => [cols * UNIT + (rows > 1 ? HALF : 0), 2 * RADIUS + (rows - 1) * HEIGHT * UNIT],
  },
  triangle: {
    centre: (row, col) => [((col + 1) * SIDE) / 2, (row + (pointsUp(row, col) ? 2 / 3 : 1 / 3)) * HEIGHT * SIDE],
    corners(row, col) {
      const base = ((pointsUp(row, col) ? 1 : -1) * HEIGHT * SIDE) / 3;
      return [
        [-SIDE / 2, base],
        [0, -2 * base],
        [SIDE / 2, base],
      ];
    },
    size: (rows, cols) => [((cols + 1) * SIDE) / 2, rows * HEIGHT * SIDE],
  },
};
