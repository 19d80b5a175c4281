// The screenshot that a position was read from, and a row of buttons for each cell that was in doubt.

import { sizeOf, symbolAt } from "../board/symbols.js";
import { $, element } from "../common/dom.js";
import { write } from "./editing.js";
import { sheet } from "./history.js";

const MOST_LISTED = 30;
const CROP = 34;
let shown;

function crop([row, col]) {
  const image = $("shot-image");
  const canvas = element("canvas", { width: CROP, height: CROP });
  const [rows, cols] = sizeOf(sheet().position.grid);
  image.decode().then(
    () => {
      const width = image.naturalWidth / cols;
      const height = image.naturalHeight / rows;
      canvas.getContext("2d").drawImage(image, (col - 1) * width, (row - 1) * height, width, height, 0, 0, CROP, CROP);
    },
    () => {},
  );
  return canvas;
}

function correction(cell) {
  const choices = [..."?F012345678"].map((value) =>
    element("button", { value, onclick: () => write(cell, value) }, value),
  );
  return element(
    "div",
    { className: "correction", role: "group", ariaLabel: `What ${cell} shows` },
    element("small", {}, crop(cell), `${cell}`),
    element("div", { className: "bar tight" }, ...choices),
  );
}

// A row stays once its cell is corrected, so that the next does not slide under the pointer.
export function draw() {
  const { shot, position } = sheet();
  const doubted = shot?.doubted.slice(0, MOST_LISTED) ?? [];
  $("shot").hidden = !shot;
  if (shot !== shown) {
    shown = shot;
    if (shot) for (const image of $("shot").querySelectorAll("img")) image.src = shot.picture;
    $("corrections").replaceChildren(...doubted.map(correction));
  }
  for (const [k, cell] of doubted.entries()) {
    const symbol = symbolAt(position.grid, cell);
    for (const button of $("corrections").children[k].querySelectorAll("button"))
      button.ariaPressed = `${button.value === symbol}`;
  }
}
