// The form for the next game. Changing it deals at once only if no game is under way.

import { cellsWith, sizeOf } from "../board/symbols.js";
import { $, option } from "../common/dom.js";
import { info } from "../common/info.js";
import { clearMessage } from "../common/messages.js";
import { VariantPicker, hasPlacement, ruleOf, wordsOf } from "../common/variants.js";
import { counted } from "../common/words.js";
import { isOver, play } from "./games.js";
import { isBayesweeper, onChange, table } from "./table.js";

const SIZE = { rows: "game-rows", cols: "game-cols", mines: "game-mines" };
let picker;

const sized = ([rows, cols, mines]) => ({ rows, cols, mines, holes: [] });
const isUnderWay = () => table.game && !isOver(table.game) && (table.game.state === "playing" || table.game.can_undo);

function isAsDealt({ mode, bias, rows, cols, mines, words, holes }, { position, ...game }) {
  const dealt = [
    game.mode,
    game.bias,
    sizeOf(position.grid),
    position.mines,
    wordsOf(position).filter((word) => word !== "ranked"),
    cellsWith(position.grid, "~"),
  ];
  return (
    JSON.stringify(dealt) === JSON.stringify([mode, isBayesweeper(mode) ? bias : 0, [rows, cols], mines, words, holes])
  );
}

function draw() {
  const { settings } = play.state;
  const { mode, bias, rows, cols, mines, words, holes } = settings;
  $("mode").value = mode;
  $("preset").value =
    Object.keys(info.presets).find((name) => `${info.presets[name]}` === `${[rows, cols, mines]}`) ?? "custom";
  for (const [name, id] of Object.entries(SIZE))
    if (document.activeElement !== $(id)) $(id).value = settings[name] ?? "";
  $("bias").value = bias;
  $("bias-shown").value = isBayesweeper(mode) ? bias : "";
  $("bias").disabled = !isBayesweeper(mode);
  picker.show(words);
  const shape = holes.length ? `It has ${counted(holes.length, "hole")}.` : "";
  const rule = words.length && !isBayesweeper(mode) ? ruleOf(words) : `${ruleOf(words)} ${info.modes[mode]}`;
  const isPending = table.game && !isAsDealt(settings, table.game);
  $("pending").textContent = isPending ? `These settings are for the next game. ${rule} ${shape}` : "";
}

export function setUp(newGame) {
  const set = (changes) => play.change({ settings: { ...play.state.settings, ...changes } });
  const choose = (changes) => {
    clearMessage();
    set(changes);
    if (!isUnderWay()) newGame();
  };
  // No preset has the right number of mines for a placement.
  const pickVariant = (words) => {
    const isFirstPlacement = hasPlacement(words) && !hasPlacement(play.state.settings.words);
    choose({ words, ...(isFirstPlacement && sized(info.size_for_placements)) });
  };
  picker = new VariantPicker($("game-variant"), pickVariant, ["ranked"]);
  $("preset").append(
    ...Object.keys(info.presets).map((name) => option(name)),
    Object.assign(option("custom"), { disabled: true }),
  );
  $("preset").onchange = ({ target }) => choose(sized(info.presets[target.value]));
  $("mode").onchange = ({ target }) => choose({ mode: target.value });
  $("bias").oninput = ({ target }) => set({ bias: target.valueAsNumber });
  $("bias").onchange = () => choose({});
  for (const [name, id] of Object.entries(SIZE)) {
    $(id).oninput = ({ target }) =>
      set({ [name]: target.value === "" ? null : target.valueAsNumber, ...(name !== "mines" && { holes: [] }) });
  }
  $("settings").onsubmit = async (event) => {
    event.preventDefault();
    if (await newGame()) $("again").scrollIntoView({ block: "nearest" });
  };
  play.onChange(draw);
  onChange(draw);
  draw();
}
