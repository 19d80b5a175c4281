// The win chance through a game. Each stretch of safe moves is drawn at the height of the guess that it leads to.

const [LEFT, TOP, WIDTH, HEIGHT] = [36, 10, 274, 110];

export const isMistake = ({ kind }) => ["worse-guess", "needless-guess", "provable-mine"].includes(kind);

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function drawChart(root, { moves, result }, at, pick) {
  const x = (number) => LEFT + (WIDTH * number) / Math.max(1, moves.length);
  const y = (chance) => TOP + HEIGHT * (1 - chance);
  const risky = moves.map((move, number) => ({ ...move, number })).filter(({ kind }) => !["first", "safe"].includes(kind));
  const known = risky.filter((move) => move.win_chance != null);
  const ending = { won: `V${y(1)}H${x(moves.length)}`, lost: `V${y(0)}H${x(moves.length)}` }[result] ?? "";
  const line = `M${x(0)},${y(known[0]?.win_chance ?? 1)}${known.map((move) => `V${y(move.win_chance)}H${x(move.number)}`).join("")}${ending}`;
  const marker = (move) => {
    const [cx, cy] = [x(move.number), y(move.win_chance ?? 0)];
    const title = shape("title", {}, `Move ${move.number + 1}: ${move.text}`);
    return isMistake(move) ? shape("rect", { class: "mistake", x: cx - 4.5, y: cy - 4.5, width: 9, height: 9 }, title) : shape("circle", { class: "guess", cx, cy, r: 4.5 }, title);
  };
  root.replaceChildren(
    ...[0, 0.5, 1].flatMap((chance) => [
      shape("path", { class: "rule", d: `M${LEFT},${y(chance)}h${WIDTH}` }),
      shape("text", { x: LEFT - 6, y: y(chance) + 4, "text-anchor": "end" }, `${100 * chance}%`),
    ]),
    shape("text", { x: LEFT, y: y(0) + 16 }, "move 1"),
    shape("text", { x: LEFT + WIDTH, y: y(0) + 16, "text-anchor": "end" }, `${moves.length}`),
    shape("path", { class: "here", d: `M${x(at)},${TOP}v${HEIGHT}` }),
    shape("path", { class: "chance", d: known.length === risky.length ? line : "" }),
    ...risky.map(marker),
  );
  root.onclick = (event) => {
    const place = new DOMPoint(event.clientX, event.clientY).matrixTransform(root.getScreenCTM().inverse()).x;
    pick(risky.find((move) => Math.abs(x(move.number) - place) < 6)?.number ?? Math.round(((place - LEFT) / WIDTH) * moves.length));
  };
}
