// A board on the page: how its cells look, and the mouse, touch and keyboard on it. Cells are [row, col] from 1.

import { element } from "../common/api.js";

const HEAT = [[0, 255, 247, 188], [0.12, 254, 227, 145], [0.3, 254, 196, 79], [0.55, 236, 112, 20], [0.85, 153, 52, 4], [1, 102, 37, 6]];
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -999], End: [0, 999] };
const SPOKEN = {
  optimal: "among the safest", best: "best move", pocket: "in a pocket", clash: "clashing clue", proof: "proof clue",
  wrong: "wrong flag", fatal: "exploded", target: "selected", last: "last move", unsure: "may be misread", dead: "dead",
};
const LONG_PRESS_MS = 420;

function heat(chance) {
  const k = Math.max(1, HEAT.findIndex(([stop]) => stop >= chance));
  const [low, high] = [HEAT[k - 1], HEAT[k]];
  const share = (chance - low[0]) / (high[0] - low[0]);
  return `rgb(${[1, 2, 3].map((band) => low[band] + share * (high[band] - low[band])).join(" ")})`;
}

// The layers that an analysis adds to a board, in the form that Grid.draw takes.
export function layersOf(analysis) {
  if (!analysis) return {};
  return {
    odds: analysis.cells, estimated: analysis.estimated, safe: analysis.safe, mine: analysis.certain_mines,
    optimal: analysis.safe.length ? [] : analysis.optimal, best: analysis.best ? [analysis.best] : [],
    pocket: (analysis.pockets ?? []).flatMap((pocket) => pocket.cells), clash: analysis.conflict, wrong: analysis.wrong_flags, dead: analysis.dead,
  };
}

function look(symbol, marks, chance, estimated) {
  if (/[\ds]/.test(symbol)) {
    return { kinds: ["open", `n${symbol}`], text: symbol === "0" ? "" : symbol, said: symbol === "s" ? "safe, no number" : symbol };
  }
  const flag = symbol === "F" ? ["flag"] : [];
  const said = flag.length ? "flagged" : "hidden";
  if (symbol === "*" || marks.includes("mine")) return { kinds: flag.length ? flag : ["mine"], said: flag.length ? "flagged, mine" : "mine" };
  if (marks.includes("safe")) return { kinds: ["safe", ...flag], text: "✓", said: `${said}, safe` };
  if (chance == null) return { kinds: flag, said };
  const text = `${estimated ? "~" : ""}${Math.min(99, Math.max(1, Math.round(100 * chance)))}%`;
  return { kinds: ["odds", ...flag, ...(chance > 0.66 ? ["high"] : [])], text, said: `${said}, ${text} mine`, colour: heat(chance) };
}

export class Grid {
  #cells = [];
  #at = [1, 1];

  // The handlers are primary(cell), secondary(cell) and key(cell, key). Without them, the board ignores input.
  constructor(root, handlers) {
    Object.assign(this, { root, handlers });
    root.classList.add("grid");
    root.role = "grid";
    if (handlers) this.#listen();
  }

  draw(rows, { odds = [], estimated, groups = [], ...layers } = {}) {
    if (rows.length !== this.#cells.length || rows[0].length !== this.#cells[0].length) this.#build(rows.length, rows[0].length);
    const chances = new Map(odds.map(({ cell, mine }) => [`${cell}`, mine]));
    const letters = new Map(groups.flatMap(({ name, cells }) => cells.map((cell) => [`${cell}`, name])));
    const marked = new Map();
    for (const [kind, cells] of Object.entries(layers)) {
      for (const cell of cells ?? []) marked.set(`${cell}`, [...(marked.get(`${cell}`) ?? []), kind]);
    }
    for (const [r, line] of this.#cells.entries()) line.forEach((node, c) => {
      const all = marked.get(node.dataset.cell) ?? [];
      const marks = all.filter((kind) => kind in SPOKEN);
      const { kinds, text = "", said, colour = "" } = look(rows[r][c], all, chances.get(node.dataset.cell), estimated);
      const letter = letters.get(node.dataset.cell);
      const label = [`Row ${r + 1}, column ${c + 1}: ${said}`, ...marks.map((kind) => SPOKEN[kind]), ...(letter ? [`group ${letter}`] : [])].join(", ");
      if (node.ariaLabel === label) return;
      Object.assign(node, { ariaLabel: label, className: ["cell", ...kinds, ...marks].join(" "), textContent: letter ?? text });
      node.style.backgroundColor = colour;
    });
  }

  #build(rows, cols) {
    const upTo = (count, make) => Array.from({ length: count }, (_, k) => make(k + 1));
    const ruler = (text) => element("span", { className: "ruler", ariaHidden: "true" }, text);
    this.#cells = upTo(rows, (r) => upTo(cols, (c) => {
      const node = element("div", { role: "gridcell" });
      node.dataset.cell = `${r},${c}`;
      if (this.handlers) node.tabIndex = r === 1 && c === 1 ? 0 : -1;
      return node;
    }));
    this.#at = [1, 1];
    this.root.style.setProperty("--cols", cols);
    this.root.style.setProperty("--rows", rows);
    this.root.classList.toggle("few", rows <= 7);
    this.root.replaceChildren(
      element("div", { className: "rulers", ariaHidden: "true" }, ruler(""), ...upTo(cols, ruler)),
      ...this.#cells.map((line, r) => element("div", { role: "row" }, ruler(r + 1), ...line)),
    );
  }

  #focus([row, col]) {
    this.#cells[this.#at[0] - 1][this.#at[1] - 1].tabIndex = -1;
    this.#at = [Math.min(Math.max(row, 1), this.#cells.length), Math.min(Math.max(col, 1), this.#cells[0].length)];
    Object.assign(this.#cells[this.#at[0] - 1][this.#at[1] - 1], { tabIndex: 0 }).focus();
  }

  #listen() {
    const on = (type, act) => this.root.addEventListener(type, (event) => {
      const cell = event.target.dataset?.cell?.split(",").map(Number);
      if (cell) act(cell, event);
    });
    // A long press is followed by a click, a context menu or both, depending on the device.
    let timer;
    let spent = false;
    const secondary = (cell) => {
      clearTimeout(timer);
      if (!spent) this.handlers.secondary(cell);
      spent = true;
    };
    on("pointerdown", (cell, event) => {
      spent = false;
      if (event.pointerType !== "mouse") timer = setTimeout(() => secondary(cell), LONG_PRESS_MS);
    });
    for (const type of ["pointerup", "pointercancel", "pointerout"]) on(type, () => clearTimeout(timer));
    this.root.addEventListener("contextmenu", (event) => event.preventDefault());
    on("contextmenu", secondary);
    on("click", (cell) => {
      this.#focus(cell);
      if (!spent) this.handlers.primary(cell);
      spent = false;
    });
    on("keydown", (cell, event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const step = ARROWS[event.key];
      if (step) this.#focus([cell[0] + step[0], cell[1] + step[1]]);
      else if (event.key === "Enter" || event.key === " ") this.handlers.primary(cell);
      else if (!this.handlers.key(cell, event.key)) return;
      event.preventDefault();
    });
  }
}
