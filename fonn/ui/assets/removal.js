// Removing outputs: exactly those that the question listed, once the user has confirmed it.

import { Requests } from "./api.js";
import { byId, counted, element, fill, titled } from "./dom.js";
import { clearProblem } from "./messages.js";

const MOST_LISTED = 500;
// Commands often start alike, so a long one loses its middle.
const [COMMANDS_START, COMMANDS_END] = [80, 160];
const TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

let lastRemoval = null;
const dialog = byId("confirm");
for (const button of dialog.querySelectorAll("button")) button.addEventListener("click", () => dialog.close(button.value));

// An output has an `id`, a `command` and, if that is known, when it was `created`.
// Gives what to tell the user, or null if it was refused or failed.
export async function remove(outputs, question) {
  if (!(await confirmed(outputs, question))) return null;
  clearProblem(lastRemoval);
  // A line of its own, so that the next removal does not cancel this one.
  lastRemoval = new Requests();
  const reply = await lastRemoval.send("forget", { ids: outputs.map(({ id }) => id) });
  if (!reply) return null;
  const missing = outputs.length - reply.removed;
  const sentences = [
    reply.removed ? `Removed ${counted(reply.removed, "output")}.` : "Nothing was removed.",
    missing && `${counted(missing, "output")} had already left the archive.`,
    ...reply.warnings,
  ];
  return sentences.filter(Boolean).join(" ");
}

function outputRow({ id, command, created }) {
  const isLong = command.length > COMMANDS_START + COMMANDS_END;
  const shown = isLong ? `${command.slice(0, COMMANDS_START)}…${command.slice(-COMMANDS_END)}` : command;
  return element("li", "", created ? `${id} · ${TIME.format(created * 1000)}` : id, titled(element("code", "", shown), command));
}

async function confirmed(outputs, question) {
  if (dialog.open) return false;
  const rows = outputs.slice(0, MOST_LISTED).map(outputRow);
  if (outputs.length > MOST_LISTED) rows.push(element("li", "", `and ${counted(outputs.length - MOST_LISTED, "older output")}`));
  fill(byId("confirm-question"), question);
  byId("confirm-outputs").replaceChildren(...rows);
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  // Both may hold the secret that is being removed.
  for (const id of ["confirm-question", "confirm-outputs"]) byId(id).replaceChildren();
  return dialog.returnValue === "remove";
}
