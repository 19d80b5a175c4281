// Large things that never change, kept in the browser's database. A thing's name begins with when it was shelved.

const KEPT_MS = 30 * 24 * 3600 * 1000;
const names = new WeakMap();

const done = (request, success = "onsuccess", failure = "onerror") =>
  new Promise((resolve, reject) => {
    request[success] = () => resolve(request.result);
    request[failure] = () => reject(request.error);
  });

let opening;

async function things(mode) {
  opening ??= done(
    Object.assign(indexedDB.open("msanalysis"), {
      onupgradeneeded: (event) => event.target.result.createObjectStore("things"),
    }),
  );
  return (await opening).transaction("things", mode).objectStore("things");
}

const namesIn = (text) => [...text.matchAll(/\{"shelved":"([^"]+)"\}/g)].map((found) => found[1]);

export const shelfNameOf = (thing) => names.get(thing);

// Returns the thing. If there is no room on the shelf, it gets no name, and so is stored with the state.
export async function shelve(thing) {
  const name = `${Date.now()}-${Math.random().toString(36).slice(2)}`;
  try {
    const store = await things("readwrite");
    store.put(thing, name);
    await done(store.transaction, "oncomplete", "onabort");
    names.set(thing, name);
  } catch {}
  return thing;
}

// The things that a stored state names. One that is gone is undefined.
export async function fetchAll(text) {
  return new Map(
    await Promise.all(
      [...new Set(namesIn(text))].map(async (name) => {
        const thing = await done((await things("readonly")).get(name));
        if (thing) names.set(thing, name);
        return [name, thing];
      }),
    ),
  );
}

// Removes what is old and no longer named. Another tab may still name what is newer.
export async function tidy() {
  try {
    const named = new Set([...Object.values(localStorage), ...Object.values(sessionStorage)].flatMap(namesIn));
    const store = await things("readwrite");
    for (const name of await done(store.getAllKeys())) {
      if (!named.has(name) && Number.parseInt(name, 10) < Date.now() - KEPT_MS) store.delete(name);
    }
  } catch {}
}
