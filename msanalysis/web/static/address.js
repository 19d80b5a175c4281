// A position in the page's address, so that a link shares it. Rows are parted by "." and hidden cells are "x".

export function addressOf({ grid, mines, clues, cascade }, trust = false) {
  const fields = new URLSearchParams({ grid: grid.join(".").replaceAll("?", "x").replaceAll("*", "M") });
  if (mines != null) fields.set("mines", mines);
  if (clues === "ranked") fields.set("clues", clues);
  if (cascade === false) fields.set("cascade", "no");
  if (trust) fields.set("flags", "trusted");
  return `#analyse?${fields}`;
}

export function positionIn(hash, mostSide) {
  const fields = new URLSearchParams(hash.split("?")[1] ?? "");
  if (!fields.has("grid")) return null;
  const grid = fields.get("grid").replaceAll("x", "?").replaceAll("M", "*").split(".");
  const whole = grid.every((row) => /^[\d?F*s]+$/.test(row) && row.length === grid[0].length);
  if (!whole || Math.max(grid.length, grid[0].length) > mostSide || !/^\d+$/.test(fields.get("mines") ?? "0")) {
    throw new Error("The position in this link is damaged or cut off.");
  }
  const mines = fields.has("mines") ? Number(fields.get("mines")) : null;
  const position = { grid, mines, clues: fields.get("clues") ?? "classic", cascade: fields.get("cascade") !== "no" };
  return { position, trust: fields.get("flags") === "trusted" };
}
