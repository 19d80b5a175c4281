// Loading a board that is typed, pasted, dropped or picked. A played game opens in Review.

import { $, Latest, call, element, go, sentences, showError } from "../common/api.js";
import * as review from "../review/view.js";
import { follow, onChange, replace, state } from "./history.js";

const TYPING_MS = 250;
const reading = new Latest();
let limits, source, typing;

function showWork(isReading) {
  $("reading").hidden = !isReading;
  $("analyse").classList.toggle("waiting", isReading);
}

function read(next) {
  source = next;
  reading.run(async (signal) => {
    showWork(true);
    try {
      const answer = await call(source.base64 ? "upload" : "read", { ...source, hidden: $("hidden-symbol").value || null }, { signal });
      if (answer.is_game) return review.open(source);
      const { position, notes, picture, unsure, layout, assumed_mines: assumed } = answer;
      replace({ position, trust: state.trust, notes: sentences(notes), picture, unsure, assumed, layout });
    } finally {
      if (!signal.aborted) showWork(false);
    }
  });
}

function readText(text) {
  const link = /^\s*\S*(#analyse\?\S*)\s*$/.exec(text);
  if (link) reading.run(async () => follow(link[1], limits.side, "pushState")).then(() => showWork(false));
  else if (text.trim()) read({ text });
}

async function readFile(file) {
  if (file.size > limits.file_bytes) return showError(`${file.name} is past this page's limit of ${limits.file_bytes / 1e6} MB a file.`);
  const reader = new FileReader();
  await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsDataURL(file));
  if (reader.error) return showError(`${file.name} cannot be read.`);
  $("paste").value = "";
  read({ text: reader.result.split(",")[1] ?? "", base64: true, name: file.name.slice(-100) });
}

function take(transfer) {
  const [file, text] = [transfer.files[0], transfer.getData("text")];
  if (!file && !text) return;
  if ($("analyse").hidden) go("#analyse");
  if (file) return readFile(file);
  $("paste").value = text;
  readText(text);
}

function soon(act) {
  clearTimeout(typing);
  typing = setTimeout(act, TYPING_MS);
}

export function setUp(serverLimits) {
  limits = serverLimits;
  $("paste").oninput = () => soon(() => readText($("paste").value));
  $("hidden-symbol").oninput = () => soon(() => source && read(source));
  for (const input of [$("file"), $("review-file")]) {
    input.onchange = () => {
      take({ files: [...input.files], getData: () => "" });
      input.value = "";
    };
  }
  document.addEventListener("paste", (event) => {
    const isFile = event.clipboardData.files.length > 0;
    if (isFile) event.preventDefault();
    if (isFile || !($("analyse").hidden || event.target.matches?.("input, textarea"))) take(event.clipboardData);
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer);
  });
  call("puzzles").then((puzzles) => {
    $("puzzles").append(...puzzles.map(({ name, text }) => element("option", { value: text }, name)));
  }, (error) => showError(error.message));
  $("puzzles").onchange = () => {
    [$("paste").value, $("hidden-symbol").value] = [$("puzzles").value, ""];
    readText($("paste").value);
  };
  onChange(() => {
    clearTimeout(typing);
    reading.cancel();
    showWork(false);
  });
}
