// Talking to the server, and showing what it refuses. Text only ever enters the page as text.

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
  const answer = await response.json().catch(() => ({}));
  signal?.throwIfAborted();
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
    const { signal } = (this.#controller = new AbortController());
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
