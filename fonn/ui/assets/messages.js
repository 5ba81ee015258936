// Messages stay in view until their own cause is gone, the user dismisses them, or another view opens.

import { byId, element, fill } from "./dom.js";

const PATIENCE_MS = 3_000;

const overdue = new Set();
const problems = new Map();
const dismissed = new Set();

export function showProblem(cause, message) {
  if (problems.get(cause) === message) return;
  problems.set(cause, message);
  dismissed.delete(cause);
  drawProblems();
}

export function clearProblem(cause) {
  if (problems.delete(cause)) drawProblems();
}

export function showNotice(message) {
  fill(byId("notice").firstElementChild, message);
  byId("notice").hidden = !message;
}

// A suspended server takes a request and neither answers nor refuses it. Gives the function that ends the wait.
export function noteWaiting() {
  const timer = setTimeout(() => {
    overdue.add(timer);
    byId("stalled").hidden = false;
  }, PATIENCE_MS);
  return () => {
    clearTimeout(timer);
    overdue.delete(timer);
    byId("stalled").hidden = !overdue.size;
  };
}

export function clearMessages() {
  problems.clear();
  drawProblems();
  showNotice("");
}

function forgetDismissed() {
  for (const cause of dismissed) problems.delete(cause);
  dismissed.clear();
}

function drawProblems() {
  const messages = new Set([...problems].filter(([cause]) => !dismissed.has(cause)).map(([, message]) => message));
  byId("problem").firstElementChild.replaceChildren(...[...messages].map((message) => element("p", "", message)));
  byId("problem").hidden = !messages.size;
}

byId("problem").querySelector("button").addEventListener("click", () => {
  for (const cause of problems.keys()) dismissed.add(cause);
  drawProblems();
});
// What fails again after the user's next action is news, unlike a retry in the background.
for (const action of ["pointerdown", "keydown", "drop"]) {
  addEventListener(action, forgetDismissed, { capture: true });
}
byId("notice").querySelector("button").addEventListener("click", () => showNotice(""));
