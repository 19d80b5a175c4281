// The game in hand, as the server last told it, and the requests about it.

import { call } from "../common/api.js";
import { $ } from "../common/dom.js";
import { showError, showNotice } from "../common/messages.js";
import { fieldsOf } from "../common/variants.js";
import { currentView, go } from "../common/views.js";
import { isBlank, list, play, turnTo, unlist } from "./games.js";

export const NO_SUCH_GAME = 404;
const ILLEGAL_MOVE = 409;
// `surprises` counts the times that the board changed other than by a move made here.
export const table = { game: null, hint: null, seenAt: 0, surprises: 0 };
export const isInPlay = () => ["play", "watch"].includes(currentView());
export const isBayesweeper = (mode) => mode === "harsh" || mode === "lenient";

const listeners = [];
let queue = Promise.resolve();

export const onChange = (listener) => listeners.push(listener);

export function put(changes) {
  Object.assign(table, changes);
  for (const listener of listeners) listener();
}

// Requests go one at a time, so that quick clicks keep their order. Resolves to whether the work succeeded.
export function inTurn(work) {
  queue = queue.then(async () => {
    $("field").classList.add("stale");
    try {
      await work();
      return true;
    } catch (error) {
      if (isInPlay()) showError(error.message);
      put({});
      return false;
    } finally {
      $("field").classList.remove("stale");
    }
  });
  return queue;
}

function show(game, { isGoingBack = false, isByMove = false } = {}) {
  const left = table.game;
  const isAsSeen = game.id === left?.id && game.revision === left.revision;
  // A blank board has nothing on it to be missed.
  if (!isAsSeen && !isByMove && !isBlank(game)) table.surprises += 1;
  list(game);
  if (game.id !== play.state.current) turnTo(game.id, isGoingBack);
  put({ game, hint: isAsSeen ? table.hint : null, seenAt: performance.now() });
  if (game.loss?.is_pending) fetchVerdict(game);
  // The server holds only so many games. It keeps this one if another tab has moved in it.
  if (left && left.id !== game.id && isBlank(left))
    call(`games/${left.id}?revision=0`, null, { method: "DELETE" }).catch(() => {});
}

// A guess can take seconds to judge, so the loss is shown first.
async function fetchVerdict(game) {
  const judged = await call(`games/${game.id}`).catch((error) => isInPlay() && showError(error.message));
  if (judged && table.game === game) show(judged);
}

async function fetchGame(id) {
  try {
    return await call(`games/${id}?overlay=${play.state.overlay}&judge=false`);
  } catch (error) {
    if (error.status === NO_SUCH_GAME) unlist(id);
    throw error;
  }
}

export async function deal() {
  const { words, bias, ...settings } = play.state.settings;
  show(
    await call("games", {
      ...settings,
      bias: isBayesweeper(settings.mode) ? bias : 0,
      variant: fieldsOf(words).variant,
    }),
  );
}

export const bringBack = async (id, isGoingBack) => show(await fetchGame(id), { isGoingBack });

// Shows this tab's game as it now stands. If the server no longer has it, a new one is dealt.
export async function catchUp(wasBegun = table.game && !isBlank(table.game)) {
  if (!play.state.current) return deal();
  try {
    await bringBack(play.state.current);
  } catch (error) {
    if (error.status !== NO_SUCH_GAME) throw error;
    await deal();
    if (wasBegun) showNotice("The server no longer has that game, so this is a new one.");
  }
}

async function post(route, body) {
  const { id, revision } = table.game;
  show(await call(`games/${id}/${route}`, { ...body, revision, overlay: play.state.overlay, judge: false }), {
    isByMove: true,
  });
}

// Makes a move, unless the game is no longer as the player saw it.
export async function send(route, body) {
  const seen = table.game;
  try {
    await post(route, body);
  } catch (error) {
    if (!error.status) throw error;
    await catchUp();
    if (error.status !== NO_SUCH_GAME && error.status !== ILLEGAL_MOVE) throw error;
    if (table.game.id !== seen.id) return isBlank(seen) && post(route, body);
    if (table.game.revision !== seen.revision)
      return showNotice("This game had gone on elsewhere, so that move was not made.");
    // A click on a number that cannot be chorded does nothing, as in any Minesweeper.
    if (body.action !== "chord") throw error;
  }
}

export async function startOn(request) {
  const left = table.game;
  const game = await call("practice", request);
  // A given board that was never touched can be had again, and must not stand before a game that was.
  if (left?.revision === 0) unlist(left.id);
  // It has cells open already, and its first answer comes without the overlay.
  show(play.state.overlay ? await fetchGame(game.id) : game);
}

// The next two are for the other views.

export function practise(request) {
  go("play");
  inTurn(() => startOn(request));
}

export function dealLike(size, words) {
  const mode = words.includes("ranked") ? "ranked" : "classic";
  play.change({ settings: { ...size, mode, bias: 0, words: words.filter((word) => word !== "ranked") } });
  go("play");
  inTurn(deal);
}
