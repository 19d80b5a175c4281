// The state of Drill, and where its next drill comes from: it is made to order, or taken from a reviewed game.

import { call } from "../common/api.js";
import { Part } from "../common/store.js";
import { go } from "../common/views.js";
import { nameOf, requestFor, review } from "../review/games.js";
import { isMistake } from "../review/moves.js";

const AFRESH = {
  level: null, // if it is set, only the games of this level are searched
  searched: [], // the keys of the games that were
  waiting: [], // the drills that were found in them, and not yet posed
  posed: null,
  posedAt: 0,
  answer: null, // { cell, seconds, mark }
  attempts: [], // { isRight, seconds }
};

export const drills = await Part.load("drill", { name: "", source: "made", ...AFRESH });

export function startDrills(choices) {
  drills.change({ ...AFRESH, ...choices });
  go("drill");
}

function gamesToSearch() {
  const { searched, level } = drills.state;
  const isWanted = ({ key, counts, found }) =>
    counts && found?.moves.some(isMistake) && !searched.includes(key) && (!level || found.for_coach.level === level);
  return review.state.games.filter(isWanted);
}

// Poses the next drill. Returns false if the games have no more.
export async function poseNext(signal) {
  const name = drills.state.name || null;
  if (drills.state.source === "made") drills.change({ waiting: await call("drills", { name }, { signal }) });
  for (const game of drills.state.source === "games" ? gamesToSearch() : []) {
    if (drills.state.waiting.length) break;
    const searched = [...drills.state.searched, game.key];
    // A game that is refused is passed over, so that "Next drill" goes on with the others.
    const found = await call("drills", { name, file: requestFor(game) }, { signal }).catch((error) => {
      if (error.status) drills.change({ searched });
      throw error;
    });
    drills.change({ searched, waiting: found.map((drill) => ({ ...drill, game: nameOf(game) })) });
  }
  const [posed = null, ...waiting] = drills.state.waiting;
  drills.change({ posed, posedAt: Date.now(), waiting, answer: null });
  return Boolean(posed);
}
