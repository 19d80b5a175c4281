// Talking to the server.

import { showError } from "./messages.js";
import { currentView } from "./views.js";

const RETRY_MS = 1500;
let retry;

// A refusal has a status. An error with none means that the answer was lost, and the work may have been done.
export async function call(path, body, { signal, method = body ? "POST" : "GET" } = {}) {
  let response, text;
  try {
    const headers = { "content-type": "application/json" };
    response = await fetch(`/api/${path}`, { method, signal, headers, body: body && JSON.stringify(body) });
    text = await response.text();
  } catch (error) {
    if (signal?.aborted) throw error;
    awaitServer();
    throw new Error("The server does not answer. Is msa serve still running? Your work is kept.");
  }
  signal?.throwIfAborted();
  const answer = text && response.headers.get("content-type") === "application/json" ? JSON.parse(text) : {};
  if (!response.ok) throw Object.assign(new Error(answer.error ?? response.statusText), { status: response.status });
  return answer;
}

// Sends the event "serverisback" once the server answers again.
function awaitServer() {
  clearTimeout(retry);
  const announce = () => dispatchEvent(new Event("serverisback"));
  retry = setTimeout(() => fetch("/api/info").then(announce, awaitServer), RETRY_MS);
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
    const view = currentView();
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted && view === currentView()) showError(error.message);
    }
  }
}
