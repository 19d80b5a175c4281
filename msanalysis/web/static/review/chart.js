// A game as a graph: its win chance, with a band for the error. Where none is known, the risk of each guess.
// Each guess has a marker in a lane under the graph, where markers keep apart so that each can be clicked.

import { shape } from "../common/dom.js";
import { inBrief, isMistake, riskyMoves } from "./moves.js";

const [LEFT, TOP, WIDTH, HEIGHT] = [32, 18, 300, 72];
const LANE = TOP + HEIGHT + 21;
const MOST_SPACE = 18;

const y = (share) => TOP + HEIGHT * (1 - Math.min(1, Math.max(0, share)));
const path = (kind, d) => shape("path", { class: kind, d });

// Moves places, which are in order, as little as keeps them this far apart and within the graph.
function spread(places, space) {
  const moved = [...places];
  for (let k = 1; k < moved.length; k++) moved[k] = Math.max(moved[k], moved[k - 1] + space);
  for (let k = moved.length - 1; k >= 0; k--)
    moved[k] = Math.min(moved[k], (moved[k + 1] ?? LEFT + WIDTH + space - 2) - space);
  return moved;
}

function axes(title) {
  return [
    shape("text", { x: LEFT, y: 10 }, title),
    ...[0, 0.5, 1].flatMap((share) => [
      path("rule", `M${LEFT},${y(share)}h${WIDTH}`),
      shape("text", { x: LEFT - 4, y: y(share) + 3, "text-anchor": "end" }, `${100 * share}%`),
    ]),
  ];
}

function winChance({ curve, result, moves }, x) {
  const end =
    result === "unfinished" ? [] : [{ move: moves.length + 1, win_chance: Number(result === "won"), win_error: 0 }];
  const line = (sign) =>
    [...curve, ...end].map((point) => `${x(point.move - 1)},${y(point.win_chance + sign * point.win_error)}`);
  return [
    shape("polygon", { class: "error", points: [...line(1), ...line(-1).toReversed()].join(" ") }),
    path("chance", `M${line(0).join("L")}`),
  ];
}

function risks(moves, x) {
  const known = moves.filter(({ mine }) => mine != null);
  return known.map(({ number, mine }) =>
    shape("rect", { class: "risk", x: x(number) - 1.5, width: 3, y: y(mine), height: y(0) - y(mine) }),
  );
}

function marker(move, place, radius, isChosen) {
  const about = {
    class: `${isMistake(move) ? "mistake" : "guess"}${isChosen ? " chosen" : ""}`,
    "data-move": move.number,
  };
  const title = shape("title", {}, inBrief(move));
  if (!isMistake(move)) return shape("circle", { ...about, cx: place, cy: LANE, r: radius }, title);
  return shape("rect", { ...about, x: place - radius, y: LANE - radius, width: 2 * radius, height: 2 * radius }, title);
}

export function drawChart(root, found, at, pick) {
  const count = Math.max(1, found.moves.length);
  const risky = riskyMoves(found);
  const x = (number) => LEFT + (WIDTH * number) / count;
  const space = Math.min(MOST_SPACE, WIDTH / Math.max(1, risky.length));
  const places = spread(
    risky.map(({ number }) => x(number)),
    space,
  );
  root.replaceChildren(
    ...axes(found.curve ? "Win chance, move by move" : "Risk of each guess (this game has no win chances)"),
    ...(found.curve ? winChance(found, x) : risks(risky, x)),
    path("here", `M${x(at)},${TOP}v${HEIGHT}`),
    ...risky.map((move, k) => path("leader", `M${x(move.number)},${y(0)}L${places[k]},${LANE}`)),
    ...risky.map((move, k) => marker(move, places[k], 0.39 * space, move.number === at)),
  );
  root.onclick = (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(root.getScreenCTM().inverse());
    const near = point.y > y(0) + 4 ? places.findIndex((place) => Math.abs(place - point.x) <= space / 2) : -1;
    const marked = event.target.dataset.move ?? risky[near]?.number;
    pick(marked == null ? Math.round(((point.x - LEFT) / WIDTH) * count) : Number(marked));
  };
}
