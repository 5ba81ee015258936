// Removing outputs, once the user has confirmed it.

import { Requests } from "./api.js";
import { byId, counted } from "./dom.js";

const requests = new Requests();
const dialog = byId("confirm");
for (const button of dialog.querySelectorAll("button")) button.addEventListener("click", () => dialog.close(button.value));

// Gives what to tell the user, or null if nothing was removed.
export async function remove(ids, question) {
  if (dialog.open) return null;
  byId("confirm-question").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (dialog.returnValue !== "remove") return null;
  const reply = await requests.send("forget", { ids });
  return reply && [`Removed ${counted(reply.removed, "output")}.`, ...reply.warnings].join(" ");
}
