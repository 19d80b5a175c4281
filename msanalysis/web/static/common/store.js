// The page's state. Each view has one Part of it, changes it only through change(), and draws itself from it.
//
// A Part belongs to its tab, and outlasts a reload. A new tab starts from the last change that any tab made.
// Large things, such as files and reviews, lie on the shelf, and a stored Part only names them.

import { showError } from "./messages.js";
import { fetchAll, nameOf } from "./shelf.js";

// A change to the shape of a Part must go on reading what was stored under this key.
const keyOf = (name) => `msanalysis.1.${name}`;

// Storage can be switched off or full, and the page must work all the same.
function read(storage, name) {
  try {
    return window[storage].getItem(keyOf(name));
  } catch {
    return null;
  }
}

function write(storage, name, text) {
  try {
    window[storage].setItem(keyOf(name), text);
    return true;
  } catch {
    return false;
  }
}

const pack = (state) => JSON.stringify(state, (_, value) => (nameOf(value) ? { shelved: nameOf(value) } : value));

async function unpack(text) {
  const things = await fetchAll(text);
  return JSON.parse(text, (_, value) => (value?.shelved ? things.get(value.shelved) : value));
}

let hasWarned = false;

export class Part {
  #listeners = [];

  // `toStore` gives as much of a state as is worth storing.
  static async load(name, initial, toStore = (state) => state) {
    const text = read("sessionStorage", name) ?? read("localStorage", name);
    const stored = text && (await unpack(text).catch(() => null));
    if (stored) write("sessionStorage", name, text);
    return Object.assign(new Part(), { name, toStore, state: { ...initial, ...stored } });
  }

  change(changes) {
    this.state = { ...this.state, ...changes };
    const text = pack(this.toStore(this.state));
    const isKept = write("sessionStorage", this.name, text);
    write("localStorage", this.name, text);
    for (const listener of this.#listeners) listener();
    if (isKept || hasWarned) return;
    hasWarned = true;
    showError("This browser does not let the page store its work, so a reload would lose it.");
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
    addEventListener("storage", (event) => event.key === keyOf(this.#name) && listener());
  }
}
