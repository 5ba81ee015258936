import { byId } from "./dom.js";

// Relative to this file, whose address holds the token.
const API = new URL("../api/", import.meta.url);

export function showProblem(message) {
  byId("problem").textContent = message;
  byId("problem").hidden = !message;
}

// The server finishes even a request that was dropped. So slow work waits its turn, and only the last call is kept.
export function oneAtATime(action) {
  let [running, waiting] = [false, null];
  return async (...values) => {
    waiting = values;
    if (running) return;
    running = true;
    try {
      while (waiting) {
        const next = waiting;
        waiting = null;
        await action(...next);
      }
    } finally {
      running = false;
    }
  };
}

// A line of requests in which only the newest counts. One that fails, or is overtaken, gives null.
export class Requests {
  #newest = null;

  constructor(busyElement, onFailure = () => {}) {
    this.busyElement = busyElement;
    this.onFailure = onFailure;
  }

  cancel() {
    this.#newest?.abort();
    this.busyElement.setAttribute("aria-busy", "false");
  }

  async send(path, body) {
    this.cancel();
    const { signal } = (this.#newest = new AbortController());
    const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    this.busyElement.setAttribute("aria-busy", "true");
    try {
      const response = await fetch(new URL(path, API), { signal, ...post });
      if (response.ok) return await response.json();
      this.#fail(await response.text());
    } catch {
      if (!signal.aborted) this.#fail("fonn does not answer. Run `fonn ui` again, and open the address that it prints.");
    } finally {
      if (!signal.aborted) this.busyElement.setAttribute("aria-busy", "false");
    }
    return null;
  }

  #fail(message) {
    showProblem(message);
    this.onFailure();
  }
}
