// The Analyse view: a position that can be edited, and what the server says of it.

import { addressOf, positionIn } from "./address.js";
import { $, Latest, call, element, showError } from "./api.js";
import { Grid, layersOf } from "./grid.js";

const BRUSHES = [["", "Explain"], ["?", "Hidden"], ["*", "Mine"], ["F", "Flag"], ...[..."0123456789"].map((n) => [n, n])];
const KEYS = { x: "?", h: "?", Delete: "?", Backspace: "?", m: "*", f: "F" };

const [reading, analysing, explaining, exporting] = [new Latest(), new Latest(), new Latest(), new Latest()];
let position = { grid: ["00000", "11111", "1*22*", "12??2", "01???"], mines: 4, clues: "classic", title: "The finned box" };
let brush = "";
let analysis, proof, grid, limits;

const request = (more) => ({ position, trust_flags: $("trust").checked, ...more });

function draw() {
  const layers = proof ? { ...layersOf(analysis), proof: proof.clues, target: [proof.cell] } : layersOf(analysis);
  grid.draw(position.grid, layers);
}

function change(changes) {
  position = { ...position, ...changes };
  analysis = proof = null;
  reading.cancel();
  explaining.cancel();
  showError(null);
  if (!$("analyse").hidden) history.replaceState(null, "", addressOf(position, $("trust").checked));
  [$("rows").value, $("cols").value, $("total").value] = [position.grid.length, position.grid[0].length, position.mines ?? ""];
  $("ranked").checked = position.clues === "ranked";
  $("brushes").lastChild.hidden = position.clues !== "ranked";
  $("title").textContent = position.title ?? "";
  $("why").hidden = true;
  $("facts").replaceChildren();
  $("layouts").replaceChildren();
  draw();
  analysing.run(async (signal) => {
    $("busy").hidden = false;
    try {
      // The heat map comes first, since the best move can take much longer.
      show(await call("analyze", request(), { signal }));
      if (analysis.exact && analysis.optimal.length) show(await call("analyze", request({ best: true }), { signal }));
    } finally {
      if (!signal.aborted) $("busy").hidden = true;
    }
  });
}

function show(answer) {
  analysis = answer;
  $("facts").replaceChildren(...answer.facts.flatMap(([name, fact]) => [element("dt", {}, name), element("dd", {}, fact)]));
  draw();
}

function write([row, col], symbol) {
  const line = position.grid[row - 1];
  change({ grid: position.grid.with(row - 1, line.slice(0, col - 1) + symbol + line.slice(col)), title: null });
}

function layoutFigure(mines, other, cell, caption) {
  const board = element("div", { className: "small", ariaLabel: caption });
  const elsewhere = new Set(other.map(String));
  const here = new Set(mines.map(String));
  const differing = [...mines.filter((c) => !elsewhere.has(`${c}`)), ...other.filter((c) => !here.has(`${c}`))];
  new Grid(board).draw(position.grid, { mine: mines, safe: differing, target: [cell] });
  return element("figure", {}, element("figcaption", {}, caption), element("div", { className: "scroll" }, board));
}

function explain(cell) {
  explaining.run(async (signal) => {
    showError(null);
    proof = await call("explain", request({ cell }), { signal });
    const [mined, clear] = proof.layouts;
    $("why-text").textContent = proof.text;
    $("layouts").replaceChildren(...(mined ? [
      layoutFigure(mined, clear, proof.cell, `With a mine at ${proof.cell}`),
      layoutFigure(clear, mined, proof.cell, `With no mine at ${proof.cell}`),
    ] : []));
    $("why").hidden = false;
    draw();
  });
}

function read(body) {
  reading.run(async (signal) => {
    const answer = await call("read", { ...body, hidden: $("hidden-symbol").value || null }, { signal });
    change(answer.position);
    $("notes").textContent = answer.notes.join(". ").replaceAll("--hidden", "“Hidden is”");
  });
}

async function readFile(file) {
  if (file.size > 0.74 * limits.body_bytes) return showError(`${file.name} is past this page's limit of 740 kB a file.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  read({ text: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")), base64: true });
}

function resize() {
  const [rows, cols] = [$("rows").valueAsNumber, $("cols").valueAsNumber];
  if (![rows, cols].every((side) => Number.isInteger(side) && side >= 1 && side <= limits.side)) {
    return showError(`A board here has 1 to ${limits.side} cells a side.`);
  }
  change({ grid: Array.from({ length: rows }, (_, r) => (position.grid[r] ?? "").padEnd(cols, "?").slice(0, cols)), title: null });
}

function download() {
  exporting.run(async (signal) => {
    const { filename, base64, notes } = await call("export", { position, format: $("format").value }, { signal });
    const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
    element("a", { href, download: filename }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    $("notes").textContent = notes.join(". ");
  });
}

function setUpInput() {
  let typing;
  const readTyped = () => $("paste").value.trim() && read({ text: $("paste").value });
  $("paste").oninput = $("hidden-symbol").oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(readTyped, 250);
  };
  $("file").onchange = () => $("file").files[0] && readFile($("file").files[0]);
  document.addEventListener("paste", (event) => {
    if ($("analyse").hidden || event.target.matches?.("input, textarea")) return;
    $("paste").value = event.clipboardData.getData("text");
    readTyped();
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    if ($("analyse").hidden) location.hash = "#analyse";
    if (event.dataTransfer.files[0]) readFile(event.dataTransfer.files[0]);
    else read({ text: event.dataTransfer.getData("text") });
  });
  call("puzzles").then((puzzles) => {
    $("puzzles").append(...puzzles.map(({ name, text }) => element("option", { value: text }, name)));
  }, (error) => showError(error.message));
  $("puzzles").onchange = () => {
    [$("paste").value, $("hidden-symbol").value] = [$("puzzles").value, ""];
    readTyped();
  };
}

export function setUp(info) {
  limits = info.limits;
  const symbolAt = ([row, col]) => position.grid[row - 1][col - 1];
  grid = new Grid($("position"), {
    primary: (cell) => (brush ? write(cell, brush) : explain(cell)),
    secondary: (cell) => "?F".includes(symbolAt(cell)) && write(cell, symbolAt(cell) === "F" ? "?" : "F"),
    key(cell, key) {
      const symbol = KEYS[key] ?? key;
      if (!/^[\d?*Fs]$/.test(symbol)) return false;
      write(cell, symbol);
      return true;
    },
  });
  $("brushes").append(...BRUSHES.map(([symbol, name]) => element("button", {
    ariaPressed: `${symbol === brush}`,
    onclick(event) {
      brush = symbol;
      for (const button of $("brushes").children) button.ariaPressed = `${button === event.target}`;
    },
  }, name)));
  $("rows").onchange = $("cols").onchange = resize;
  $("total").onchange = () => change({ mines: $("total").value === "" ? null : $("total").valueAsNumber });
  $("ranked").onchange = () => change({ clues: $("ranked").checked ? "ranked" : "classic" });
  $("trust").onchange = () => change({});
  $("clear").onclick = () => change({ grid: position.grid.map((row) => "?".repeat(row.length)), title: null });
  $("easiest").onclick = () => explain(null);
  $("download").onclick = download;
  $("share").onclick = async () => {
    const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
    $("notes").textContent = copied ? "The link is copied." : "Copy the address from the address bar.";
  };
  setUpInput();
}

export function enter() {
  try {
    const linked = positionIn(location.hash, limits.side);
    if (linked) $("trust").checked = linked.trust;
    change(linked ? { ...linked.position, title: null } : {});
  } catch (error) {
    change({});
    showError(error.message);
  }
}
