// The state of Review: every game that was brought here, and which one is shown. They are reviewed one at a time.
//
// A game has a `key`, its `file` and its `number` in that, when it was `savedAt`, and whether it `counts` for the coach.
// Later it has what was `found`, or else an `error`; and the move that it is `at`, or the click of par, `parAt`.

import { call } from "../common/api.js";
import { sourceOf } from "../common/files.js";
import { limits } from "../common/info.js";
import { showError } from "../common/messages.js";
import { shelve } from "../common/shelf.js";
import { Part } from "../common/store.js";
import { currentView, go } from "../common/views.js";

const TOO_BUSY = 429;
let isReviewing = false;

// A new tab gets the games of every tab.
function toShare(ours, theirs) {
  const keys = new Set(ours.games.map(({ key }) => key));
  return { ...ours, games: [...theirs.games.filter(({ key, error }) => !keys.has(key) && !error), ...ours.games] };
}

export const review = await Part.load("review", { games: [], shown: null, shownBefore: null }, { toShare });
// A file may have left the shelf while this tab lay idle.
review.state.games = review.state.games.filter(({ file }) => file);

export const shownGame = () => review.state.games.find(({ key }) => key === review.state.shown);
export const requestFor = ({ file, number }) => ({ ...file, number });
export const isWaiting = ({ found, error }) => !found && !error;
export const nameOf = ({ file, number, found }) =>
  `${file.name || "Pasted game"}${number > 1 || found?.games > 1 ? `, game ${number}` : ""}`;

export function update(key, changes) {
  review.change({ games: review.state.games.map((game) => (game.key === key ? { ...game, ...changes } : game)) });
}

const newKey = () => Math.random().toString(36).slice(2);

async function gameOf(item, counts) {
  const game = { key: newKey(), number: 1, counts, savedAt: item.lastModified ? item.lastModified / 1000 : null };
  try {
    const source = await sourceOf(item);
    const known = review.state.games.find(({ file }) => file.text === source.text);
    return known ?? { ...game, file: await shelve(source) };
  } catch (error) {
    return { ...game, file: { name: item.name }, error: error.message };
  }
}

function isListed(game) {
  return review.state.games.some(({ key }) => key === game.key);
}

// Files of which nothing could be reviewed leave the list. Another game that failed is tried again.
function withoutFailures(games) {
  const goodFiles = new Set(games.filter(({ error }) => !error).map(({ file }) => file));
  return games.filter(({ file }) => goodFiles.has(file)).map((game) => (game.error ? { ...game, error: null } : game));
}

// One game opens in Review, and several on the coach's page.
export async function addGames(items, { counts = true } = {}) {
  if (review.state.games.length + items.length > limits.in_file) {
    return showError(`The list holds at most ${limits.in_file} games. Empty it on the coach's page.`);
  }
  review.change({ games: withoutFailures(review.state.games) });
  const added = [];
  for (const item of items) {
    const game = await gameOf(item, counts);
    if (!isListed(game)) review.change({ games: [...review.state.games, game] });
    added.push(game);
  }
  review.change({ shown: added[0].key, shownBefore: review.state.shown });
  go(items.length > 1 ? "coach" : "review");
  if (added[0].error) fail(added[0], added[0].error);
  reviewAll();
}

// A file that is no replay does not take the place of the review that was shown.
function fail({ key }, error) {
  update(key, { error });
  if (review.state.shown !== key) return;
  const good = review.state.games.filter((game) => !game.error);
  review.change({ shown: (good.find((game) => game.key === review.state.shownBefore) ?? good[0])?.key ?? key });
  if (currentView() === "review") showError(error);
}

// The other games of a file follow its first.
function addRestOf(first, count) {
  const { games } = review.state;
  const { file, savedAt, counts } = first;
  const length = Math.min(count - 1, limits.in_file - games.length);
  const rest = Array.from({ length }, (_, k) => ({ key: newKey(), number: k + 2, file, savedAt, counts }));
  review.change({ games: games.flatMap((game) => (game.key === first.key ? [game, ...rest] : [game])) });
}

function nextToReview() {
  return [shownGame(), ...review.state.games].find((game) => game && isWaiting(game));
}

// If the server is away or busy, the games go on waiting.
export async function reviewAll() {
  if (isReviewing) return;
  isReviewing = true;
  for (let game = nextToReview(); game; game = nextToReview()) {
    try {
      const found = await shelve(await call("review", requestFor(game)));
      if (game.number === 1) addRestOf(game, found.games);
      update(game.key, { found });
    } catch (error) {
      if (error.status && error.status !== TOO_BUSY) fail(game, error.message);
      else if (error.status) await new Promise((resolve) => setTimeout(resolve, 1000));
      else break;
    }
  }
  isReviewing = false;
  if (nextToReview() && ["review", "coach"].includes(currentView()))
    showError("The server does not answer. The reviews go on once it does.");
}
