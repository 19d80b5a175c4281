// The page's state. Each view has one Part of it, changes it only through change(), and draws itself from it.
//
// A Part belongs to its tab, and outlasts a reload. A new tab starts from the last change that any tab made.
// Large things, such as files and reviews, lie on the shelf, and a stored Part only names them.

import { showError } from "./messages.js";
import { fetchAll, shelfNameOf } from "./shelf.js";

// A change to the shape of a Part must go on reading what was stored under this key.
const storageKey = (name) => `msanalysis.1.${name}`;

// Storage can be switched off or full, and the page must work all the same.
function read(storage, name) {
  try {
    return window[storage].getItem(storageKey(name));
  } catch {
    return null;
  }
}

function write(storage, name, text) {
  try {
    window[storage].setItem(storageKey(name), text);
    return true;
  } catch {
    return false;
  }
}

const pack = (state) =>
  JSON.stringify(state, (_, value) => (shelfNameOf(value) ? { shelved: shelfNameOf(value) } : value));

async function unpack(text) {
  const things = await fetchAll(text);
  return JSON.parse(text, (_, value) => (value?.shelved ? things.get(value.shelved) : value));
}

let hasWarned = false;

export class Part {
  #listeners = [];

  // toStore(state) gives as much of a state as is worth storing. toShare(ours, theirs) gives what a new tab is to
  // start from, given this tab's stored state and the one that any tab stored last.
  static async load(name, initial, { toStore = (state) => state, toShare = (ours) => ours } = {}) {
    const text = read("sessionStorage", name) ?? read("localStorage", name);
    const stored = text && (await unpack(text).catch(() => null));
    if (stored) write("sessionStorage", name, text);
    return Object.assign(new Part(), { name, toStore, toShare, state: { ...initial, ...stored } });
  }

  change(changes) {
    this.state = { ...this.state, ...changes };
    const text = pack(this.toStore(this.state));
    const isKept = write("sessionStorage", this.name, text);
    const theirs = JSON.parse(read("localStorage", this.name) ?? text);
    write("localStorage", this.name, JSON.stringify(this.toShare(JSON.parse(text), theirs)));
    for (const listener of this.#listeners) listener();
    if (isKept || hasWarned) return;
    hasWarned = true;
    showError("This browser does not let the page store its work, so a reload would lose it.");
  }

  // A change that is to stand alone, with nothing that other tabs stored added to it.
  reset(changes) {
    write("localStorage", this.name, pack({ ...this.state, ...changes }));
    this.change(changes);
  }

  onChange(listener) {
    this.#listeners.push(listener);
  }
}

// State that all tabs have in common. It is read afresh each time, so that no tab undoes another's change.
export class Shared {
  #name;
  #latest = {};

  constructor(name) {
    this.#name = name;
  }

  get state() {
    return JSON.parse(read("localStorage", this.#name)) ?? this.#latest;
  }

  set state(next) {
    this.#latest = next;
    write("localStorage", this.#name, JSON.stringify(next));
  }

  onChangeElsewhere(listener) {
    addEventListener("storage", (event) => event.key === storageKey(this.#name) && listener());
  }
}
