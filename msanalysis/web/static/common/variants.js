// A variant is a list of words, such as ["hex", "liar"]. The standard game has none.

import { element, option } from "./dom.js";
import { info } from "./info.js";

const USUAL = ["square", "classic"];
const ofKind = (kind) => info.variants.filter((part) => part.kind === kind);
const partsOf = (words) => info.variants.filter(({ word }) => words.includes(word) && !USUAL.includes(word));

// From anything that has the API's fields `variant` and `clues`, and back.
export const wordsOf = ({ variant, clues }) => partsOf([...(variant ?? "").split(" "), clues]).map(({ word }) => word);
export const fieldsOf = (words) => ({
  variant: words.some((word) => word !== "ranked") ? words.join(" ") : null,
  clues: words.includes("ranked") ? "ranked" : "classic",
});

export const shapeOf = (words) => partsOf(words).find(({ shape }) => shape)?.shape ?? "square";
export const hasPlacement = (words) => partsOf(words).some(({ kind }) => kind === "placement");
export const ruleOf = (words) =>
  partsOf(words)
    .map(({ sentence }) => sentence)
    .join(" ");

// The controls that pick a variant. Their ids begin with that of the root. `without` lists clue rules to leave out.
export class VariantPicker {
  constructor(root, pick, without = []) {
    const choice = (kind) =>
      element(
        "select",
        { id: `${root.id}-${kind}` },
        ...ofKind(kind)
          .filter(({ word }) => !without.includes(word))
          .map(({ word }) => option(word)),
      );
    const box = (word) => element("input", { type: "checkbox", id: `${root.id}-${word}`, value: word });
    const placements = element(
      "div",
      { className: "card", popover: "auto" },
      ...ofKind("placement").map(({ word, sentence }) =>
        element("label", {}, box(word), " ", element("b", {}, word), `. ${sentence}`),
      ),
    );
    this.root = root;
    this.opener = element("button", {
      type: "button",
      id: `${root.id}-placements`,
      className: "placements",
      popoverTargetElement: placements,
    });
    root.append(
      element("label", {}, "Grid ", choice("grid")),
      element("label", {}, "Clues ", choice("clues")),
      element("label", {}, box("wrap"), " Wrap"),
      this.opener,
      placements,
    );
    root.onchange = () => {
      const chosen = [...root.querySelectorAll("select, :checked:is(input)")].map(({ value }) => value);
      pick(partsOf(chosen).map(({ word }) => word));
    };
  }

  show(words) {
    for (const select of this.root.querySelectorAll("select")) {
      select.selectedIndex = Math.max(
        0,
        [...select.options].findIndex(({ value }) => words.includes(value)),
      );
    }
    for (const box of this.root.querySelectorAll("input")) box.checked = words.includes(box.value);
    const placed = partsOf(words)
      .filter(({ kind }) => kind === "placement")
      .map(({ word }) => word);
    this.opener.textContent = placed.length ? `Mines: ${placed.join(", ")}` : "Placements…";
  }
}
