// Talking to the server, and showing what it refuses. Text is never inserted as HTML.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function showError(message) {
  $("error").textContent = message ?? "";
  $("error").hidden = !message;
}

export async function call(path, body, { signal, method = body ? "POST" : "GET" } = {}) {
  let response;
  try {
    const headers = { "content-type": "application/json" };
    response = await fetch(`/api/${path}`, { method, signal, headers, body: body && JSON.stringify(body) });
  } catch (error) {
    throw signal?.aborted ? error : new Error("The server does not answer. Is msa serve still running?");
  }
  const answer = await response.json().catch(() => (response.ok && response.status !== 204 ? null : {}));
  await pointerIsUp();
  signal?.throwIfAborted();
  if (!answer) throw new Error("The server's answer was cut off.");
  if (!response.ok) {
    throw Object.assign(new Error(answer.error ?? response.statusText), { status: response.status });
  }
  return answer;
}

// Runs one piece of work at a time: starting another aborts the last, so a stale answer never lands.
export class Latest {
  #controller = new AbortController();

  cancel() {
    this.#controller.abort();
  }

  async run(work) {
    this.cancel();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) showError(error.message);
    }
  }
}

// Storage can be switched off, and the page must work all the same.
export function remember(store, key, value) {
  try {
    if (value !== undefined) window[store].setItem(key, value);
    return window[store].getItem(key);
  } catch {
    return null;
  }
}

export const percent = (share) => `${(100 * share).toFixed(1)}%`;
export const sentences = (notes) => notes.map((note) => `${note[0].toUpperCase()}${note.slice(1)}.`).join(" ");
export const factList = (facts) => facts.flatMap(([name, fact]) => [element("dt", {}, name), element("dd", {}, fact)]);

// Changes the view at once. Setting location.hash would change it only later.
export function go(hash) {
  if (location.hash === hash) return;
  history.pushState(null, "", hash);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

// A button that moves between press and release loses its click, so layout changes wait for the release.
let pressed = Promise.resolve();
let release = () => {};
export const pointerIsUp = () => pressed;
addEventListener("pointerdown", (event) => {
  if (!event.target.closest?.("button, a, label")) return;
  release();
  pressed = new Promise((resolve) => {
    release = resolve;
    setTimeout(resolve, 1500);
  });
}, true);
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(release), true);
