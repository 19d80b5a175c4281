// The coach's page: the list of games, and the report on those that count, with its drills.

import { Latest, call } from "../common/api.js";
import { $, element, fill, tableRow } from "../common/dom.js";
import { onPick } from "../common/files.js";
import { limits } from "../common/info.js";
import { currentView, go } from "../common/views.js";
import { counted } from "../common/words.js";
import { startDrills } from "../drill/drills.js";
import { addGames, isWaiting, nameOf, review, reviewAll, update } from "./games.js";

export const take = addGames;

const reporting = new Latest();
// The keys of the games that the report is on, or is on its way for.
let reported = "";

function openGame(key) {
  review.change({ shown: key });
  go("review");
}

function gameRow([key, name]) {
  const box = element("input", {
    type: "checkbox",
    ariaLabel: `Count ${name}`,
    onchange: () => update(key, { counts: box.checked }),
  });
  return element(
    "li",
    {},
    box,
    element(
      "button",
      { onclick: () => openGame(key) },
      element("b", {}, name),
      element("span", { className: "quiet" }),
    ),
  );
}

function drawGames(games) {
  fill(
    $("games"),
    games.map((game) => [game.key, nameOf(game)]),
    gameRow,
  );
  for (const [k, { counts, found, error }] of games.entries()) {
    const [box, button] = $("games").children[k].children;
    box.checked = counts && !error;
    box.disabled = Boolean(error);
    button.classList.toggle("mistake", Boolean(error));
    button.title = button.lastChild.textContent = error ?? found?.summary ?? "Waiting…";
  }
  $("forget-games").disabled = !games.length;
}

function drillButton({ name, is_from_games }, level) {
  const text = `Drill ${name}${is_from_games ? " from these games" : " on new boards"}`;
  return element(
    "button",
    { className: "primary", onclick: () => startDrills({ name, source: is_from_games ? "games" : "made", level }) },
    text,
  );
}

function reportSection({ level, title, advice, tables, footnotes }) {
  const advised = advice.flatMap(({ text, drills }) => [
    element("p", {}, text),
    ...(drills.length
      ? [element("div", { className: "bar" }, ...drills.map((drill) => drillButton(drill, level)))]
      : []),
  ]);
  const tabled = tables.map(({ rows: [head, ...rows] }) =>
    element(
      "div",
      { className: "wide-table" },
      element("table", {}, tableRow(head, "th"), ...rows.map((row) => tableRow(row))),
    ),
  );
  const notes = element("p", { className: "quiet" }, ...(footnotes.length ? [footnotes.join(" ")] : []));
  return element("section", { className: "stack note" }, element("h2", {}, title), ...advised, ...tabled, notes);
}

function askForReport(games) {
  reported = `${games.map(({ key }) => key)}`;
  $("reports").classList.add("faded");
  reporting.run(async (signal) => {
    // Two files may have one name, and the coach orders games by their names if they have no dates.
    const facts = games
      .slice(-limits.in_file)
      .map(({ found, savedAt }, k) => ({
        ...found.for_coach,
        source: `${found.for_coach.source}:${k}`,
        saved_at: savedAt,
      }));
    const reports = await call("coach", { games: facts }, { signal }).catch((error) => {
      if (!signal.aborted) reported = "";
      throw error;
    });
    $("reports").classList.remove("faded");
    $("reports").replaceChildren(...reports.map(reportSection));
  });
}

function progressOf(games, counting) {
  const waiting = games.filter(isWaiting).length;
  const failed = games.filter(({ error }) => error).length;
  if (waiting) return `Reviewed ${games.length - waiting} of ${counted(games.length, "game")}…`;
  const invitation = counting.length
    ? ""
    : "Drop many replays here, and the coach tells where your wins and your time go.";
  return `${failed ? `${counted(failed, "file")} could not be reviewed. The list says why. ` : ""}${invitation}`;
}

function draw() {
  if (currentView() !== "coach") return;
  const { games } = review.state;
  const counting = games.filter(({ found, counts }) => found && counts);
  drawGames(games);
  $("coach-progress").textContent = progressOf(games, counting);
  if (games.some(isWaiting)) $("reports").classList.add("faded");
  else if (`${counting.map(({ key }) => key)}` !== reported) askForReport(counting);
  else $("reports").classList.remove("faded");
}

export function setUp() {
  $("forget-games").onclick = () => {
    if (confirm("Take every game off this list? Your files stay as they are."))
      review.reset({ games: [], shown: null });
  };
  onPick($("coach-file"), addGames);
  review.onChange(draw);
}

export function enter() {
  draw();
  reviewAll();
}
