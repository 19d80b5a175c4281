// A board on the page, drawn in SVG. Its root scrolls if the board is zoomed and does not fit.

import { element, shape } from "../common/dom.js";
import { shapeOf, wordsOf } from "../common/variants.js";
import { MARKS, faceOf } from "./faces.js";
import { listen } from "./gestures.js";
import { symbolsOf } from "./symbols.js";
import { TILINGS, UNIT } from "./tiling.js";

const RULER = 0.6 * UNIT;
const OUTLINED = ["optimal", "pocket", "clash", "proof", "wrong", "last", "unsure"];
const CIRCLED = ["best", "target"];
// Under these rules it matters whether a cell's row + column is odd.
const CHEQUERED = ["multiple", "negation"];

const upTo = (count, make) => Array.from({ length: count }, (_, k) => make(k));

function contents({ icon, text, tip }, marks, points) {
  const [corner, side] = icon && text ? [-19, 19] : [-15, 30];
  return [
    icon && shape("image", { href: `/static/board/${icon}.svg`, x: corner, y: corner, width: side, height: side }),
    marks.some((mark) => OUTLINED.includes(mark)) && shape("polygon", { class: "outline", points }),
    marks.some((mark) => CIRCLED.includes(mark)) && shape("circle", { r: 17.5 }),
    text && shape("text", { class: `of${Math.min(text.length, 5)}` }, text),
    tip && shape("title", {}, tip),
  ].filter(Boolean);
}

export class Grid {
  #root;
  #cells = [];
  #built = "";
  #focused;
  #isActive;

  // Without handlers, the board ignores input. See gestures.js.
  constructor(root, handlers) {
    this.#root = root;
    this.#isActive = Boolean(handlers);
    if (handlers) listen(root, handlers, (cell, scrolls) => this.#focus(cell, scrolls));
  }

  // Each layer is a list of cells: safe, mine, or one of the MARKS. `groups` are lettered, and `odds` is from an
  // analysis. If the board `isWordless`, only the groups show any text.
  draw(position, { odds = [], isExact, groups = [], isWordless, ...layers } = {}) {
    const symbols = symbolsOf(position.grid);
    const words = wordsOf(position);
    this.#build(symbols.length, symbols[0].length, shapeOf(words));
    this.#root.classList.toggle(
      "chequered",
      words.some((word) => CHEQUERED.includes(word)),
    );
    const style = { isExact, showsZeros: words.length > 0 || position.grid.some((row) => row.includes("s")) };
    const oddsAt = new Map(odds.map((entry) => [`${entry.cell}`, entry]));
    const letters = new Map(groups.flatMap(({ name, cells }) => cells.map((cell) => [`${cell}`, name])));
    const layersAt = new Map();
    for (const [name, cells] of Object.entries(layers)) {
      for (const cell of cells ?? []) layersAt.set(`${cell}`, [...(layersAt.get(`${cell}`) ?? []), name]);
    }
    for (const [r, line] of this.#cells.entries()) {
      for (const [c, node] of line.entries()) {
        const place = node.dataset.cell;
        const its = layersAt.get(node.dataset.cell) ?? [];
        const face = { ...faceOf(symbols[r][c], its, oddsAt.get(place), style), ...(isWordless && { text: "" }) };
        const lettered = letters.has(place)
          ? {
              kinds: [...face.kinds, "lettered"],
              text: letters.get(place),
              said: `${face.said}, group ${letters.get(place)}`,
            }
          : {};
        this.#paint(
          node,
          [r + 1, c + 1],
          { ...face, ...lettered },
          its.filter((name) => name in MARKS),
        );
      }
    }
  }

  #paint(node, [row, col], face, marks) {
    const label = [`Row ${row}, column ${col}: ${face.said}`, ...marks.map((mark) => MARKS[mark])].join(", ");
    if (node.ariaLabel === label && node.dataset.text === (face.text ?? "")) return;
    node.ariaLabel = label;
    node.dataset.text = face.text ?? "";
    node.setAttribute("class", ["cell", ...face.kinds, ...marks, (row + col) % 2 ? "odd" : "even"].join(" "));
    // The tile itself stays, since a touch that began on it must also end on it.
    const [tile, ...old] = node.children;
    tile.style.fill = face.colour ?? "";
    for (const child of old) child.remove();
    node.append(...contents(face, marks, tile.getAttribute("points")));
  }

  #build(rows, cols, kind) {
    if (this.#built === `${rows} ${cols} ${kind}`) return;
    this.#built = `${rows} ${cols} ${kind}`;
    const { centre, corners, size } = TILINGS[kind];
    this.#cells = upTo(rows, (r) =>
      upTo(cols, (c) =>
        shape(
          "g",
          {
            role: "gridcell",
            "data-cell": `${r + 1},${c + 1}`,
            transform: `translate(${centre(r, c)})`,
            ...(this.#isActive && { tabindex: -1 }),
          },
          shape("polygon", { class: "tile", points: corners(r, c).join(" ") }),
        ),
      ),
    );
    this.#focused = this.#cells[0][0];
    if (this.#isActive) this.#focused.tabIndex = 0;
    const rulers = shape(
      "g",
      { class: "rulers", "aria-hidden": true },
      ...upTo(cols, (c) => shape("text", { x: centre(0, c)[0], y: -RULER / 2 }, c + 1)),
      ...upTo(rows, (r) => shape("text", { x: -RULER / 2, y: (centre(r, 0)[1] + centre(r, 1)[1]) / 2 }, r + 1)),
    );
    const [width, height] = size(rows, cols).map((length) => length + RULER + 2);
    const drawing = shape(
      "svg",
      {
        role: "grid",
        class: kind,
        "aria-label": this.#root.dataset.label,
        viewBox: `${-RULER} ${-RULER} ${width} ${height}`,
      },
      rulers,
      ...this.#cells.map((line) => shape("g", { role: "row" }, ...line)),
    );
    drawing.style.setProperty("--across", width / UNIT);
    drawing.style.setProperty("--down", height / UNIT);
    this.#root.replaceChildren(drawing);
  }

  clear() {
    this.#cells = [];
    this.#built = "";
    this.#root.replaceChildren();
  }

  #nodeAt([row, col]) {
    return this.#cells[row - 1]?.[col - 1];
  }

  #focus([row, col], scrolls) {
    const within = (number, most) => Math.min(Math.max(number, 1), most);
    this.#focused.tabIndex = -1;
    this.#focused = this.#nodeAt([within(row, this.#cells.length), within(col, this.#cells[0].length)]);
    this.#focused.tabIndex = 0;
    this.#focused.focus({ preventScroll: !scrolls });
  }

  // How far the board must scroll, across and down, to bring a cell to the middle. Each is 0 if it is in sight.
  #shiftFor(cell) {
    const box = cell && this.#nodeAt(cell)?.getBoundingClientRect();
    const frame = this.#root.getBoundingClientRect();
    const shift = (low, high) =>
      box[low] >= frame[low] && box[high] <= frame[high] ? 0 : (box[low] + box[high] - frame[low] - frame[high]) / 2;
    return box ? [shift("left", "right"), shift("top", "bottom")] : [0, 0];
  }

  isInSight(cell) {
    return this.#shiftFor(cell).every((shift) => shift === 0);
  }

  reveal(cell) {
    this.#root.scrollBy(...this.#shiftFor(cell));
  }

  // Text in which each cell that is named lights up on the board while it is pointed at.
  linked(text) {
    const light = (node) => {
      this.#root.querySelector(".lit")?.classList.remove("lit");
      node?.classList.add("lit");
    };
    return text.split(/((?<![\d,.])[1-9]\d?,[1-9]\d?(?!\d|,\d))/).map((part, k) => {
      const cell = part.split(",").map(Number);
      if (k % 2 === 0 || !this.#nodeAt(cell)) return part;
      const onpointerenter = () => light(this.#nodeAt(cell));
      const onclick = () => {
        onpointerenter();
        this.reveal(cell);
      };
      return element("span", { className: "place", onpointerenter, onclick, onpointerleave: () => light(null) }, part);
    });
  }
}
