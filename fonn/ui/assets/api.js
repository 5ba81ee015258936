// Requests to the server.

import { clearProblem, noteWaiting, showProblem } from "./messages.js";
import { clickEnded } from "./pointer.js";

// Relative to this file, whose address holds the token.
const API = new URL("../api/", import.meta.url);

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

  constructor(busyElement = null, onFailure = () => {}) {
    this.busyElement = busyElement;
    this.onFailure = onFailure;
  }

  cancel() {
    this.#newest?.abort();
    this.#setBusy(false);
  }

  async send(path, body) {
    this.cancel();
    const { signal } = (this.#newest = new AbortController());
    const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    this.#setBusy(true);
    const stopWaiting = noteWaiting();
    try {
      const response = await fetch(new URL(path, API), { signal, ...post });
      const reply = await (response.ok ? response.json() : response.text());
      stopWaiting();
      await clickEnded();
      if (signal.aborted) return null;
      if (response.ok) {
        clearProblem(this);
        return reply;
      }
      this.fail(reply.trim());
    } catch {
      if (!signal.aborted) this.fail("fonn does not answer. Run `fonn ui` again, and open the address that it prints.");
    } finally {
      stopWaiting();
      if (!signal.aborted) this.#setBusy(false);
    }
    return null;
  }

  fail(message) {
    showProblem(this, message);
    this.onFailure();
  }

  #setBusy(isBusy) {
    this.busyElement?.setAttribute("aria-busy", String(isBusy));
  }
}
