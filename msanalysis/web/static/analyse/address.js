// A position in the page's address, so that a link shares it. Rows are separated by "." and hidden cells are "x".
// A link that starts with "v=2" ends with "end=1", so that a link that was cut short can be refused.

export function addressOf({ grid, mines, clues, cascade, clicked }, trust = false) {
  const fields = new URLSearchParams({ v: 2, grid: grid.join(".").replaceAll("?", "x").replaceAll("*", "M") });
  if (mines != null) fields.set("mines", mines);
  if (clues === "ranked") fields.set("clues", clues);
  if (cascade === false) fields.set("cascade", "no");
  if (clicked) fields.set("clicked", clicked.join("."));
  if (trust) fields.set("flags", "trusted");
  return `#analyse?${fields}&end=1`;
}

export function positionIn(hash, mostSide) {
  const fields = new URLSearchParams(hash.split("?")[1] ?? "");
  if (!fields.has("grid") && !fields.has("v")) return null;
  const grid = (fields.get("grid") ?? "").replaceAll("x", "?").replaceAll("M", "*").split(".");
  const whole = grid.every((row) => /^[\d?F*s]+$/.test(row) && row.length === grid[0].length)
    && (!fields.has("v") || fields.get("end") === "1")
    && /^\d+$/.test(fields.get("mines") ?? "0") && /^\d+\.\d+$/.test(fields.get("clicked") ?? "1.1");
  if (!whole || Math.max(grid.length, grid[0].length) > mostSide) throw new Error("The position in this link is damaged or cut off.");
  const position = {
    grid, mines: fields.has("mines") ? Number(fields.get("mines")) : null, clues: fields.get("clues") ?? "classic",
    cascade: fields.get("cascade") !== "no", clicked: fields.get("clicked")?.split(".").map(Number) ?? null,
  };
  return { position, trust: fields.get("flags") === "trusted" };
}
