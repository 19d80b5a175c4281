// Taking a board away: as a file, as a link, or as the shape of a new game.

import { cellsWith, sizeOf } from "../board/symbols.js";
import { Latest, call } from "../common/api.js";
import { $ } from "../common/dom.js";
import { save } from "../common/files.js";
import { showError, showNotice } from "../common/messages.js";
import { wordsOf } from "../common/variants.js";
import { sentences } from "../common/words.js";
import { dealLike } from "../play/table.js";
import { addressOf } from "./address.js";
import { analyse, sheet } from "./history.js";

const PICTURES = ["png", "svg"];
const exporting = new Latest();

const canSaveWhole = () => Boolean(sheet().playable) && !PICTURES.includes(analyse.state.format);

function download() {
  exporting.run(async (signal) => {
    const { position, trust, unsure, playable, fields } = sheet();
    const { format, what } = analyse.state;
    const whole = what === "whole" && canSaveWhole() ? playable : {};
    const request = {
      position,
      trust_flags: Boolean(trust),
      unsure: unsure ?? [],
      fields: fields ?? {},
      format,
      ...whole,
    };
    const { filename, base64, notes } = await call("export", request, { signal });
    save(filename, base64);
    if (notes.length) showNotice(sentences(notes));
  });
}

async function share() {
  const shared = sheet();
  const isCopied = await navigator.clipboard?.writeText(new URL(addressOf(shared), location).href).then(
    () => true,
    () => false,
  );
  const lost = shared.position.history?.length ? " It leaves out the earlier ranks, which a JSON download holds." : "";
  if (shared === sheet())
    showNotice(`${isCopied ? "The link is copied." : "Copy the link from the address bar."}${lost}`);
}

function dealOneLikeIt() {
  const { position } = sheet();
  const [rows, cols] = sizeOf(position.grid);
  if (position.mines == null) return showError("A game needs a mine total.");
  dealLike({ rows, cols, mines: position.mines, holes: cellsWith(position.grid, "~") }, wordsOf(position));
}

function draw() {
  $("format").value = analyse.state.format;
  $("what").disabled = !canSaveWhole();
  $("what").value = canSaveWhole() ? analyse.state.what : "shown";
}

export function setUp() {
  $("format").onchange = ({ target }) => analyse.change({ format: target.value });
  $("what").onchange = ({ target }) => analyse.change({ what: target.value });
  $("download").onclick = download;
  $("share").onclick = share;
  $("deal-shape").onclick = dealOneLikeIt;
  analyse.onChange(draw);
  draw();
}
