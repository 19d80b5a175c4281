// The mouse, touch and the keyboard on a board.

const ARROWS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -999],
  End: [0, 999],
};
const LONG_PRESS_MS = 420;

// The handlers are primary(cell) and, if wanted, secondary(cell) and key(cell, key), which says whether it used the key.
export function listen(root, handlers, focus) {
  const on = (type, act) =>
    root.addEventListener(type, (event) => {
      const cell = event.target.closest("[data-cell]")?.dataset.cell.split(",").map(Number);
      if (cell) act(cell, event);
    });
  // A long press is followed by a click, a context menu or both, depending on the device.
  let timer;
  let isSpent = false;
  const secondary = (cell) => {
    clearTimeout(timer);
    if (!isSpent) handlers.secondary?.(cell);
    isSpent = true;
  };
  on("pointerdown", (cell, event) => {
    clearTimeout(timer);
    isSpent = false;
    if (event.pointerType !== "mouse") timer = setTimeout(() => secondary(cell), LONG_PRESS_MS);
  });
  for (const type of ["pointerup", "pointercancel", "pointerout"]) on(type, () => clearTimeout(timer));
  root.addEventListener("contextmenu", (event) => event.preventDefault());
  on("contextmenu", secondary);
  on("click", (cell) => {
    focus(cell);
    if (!isSpent) handlers.primary(cell);
    isSpent = false;
  });
  on("keydown", (cell, event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = ARROWS[event.key];
    if (step) focus([cell[0] + step[0], cell[1] + step[1]], true);
    else if (event.key === "Enter" || event.key === " ") handlers.primary(cell);
    else if (!handlers.key?.(cell, event.key)) return;
    event.preventDefault();
  });
}
