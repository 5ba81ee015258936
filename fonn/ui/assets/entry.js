// One archived output.

import { addressOf, keepAddress } from "./address.js";
import { Requests } from "./api.js";
import { byId, clipped, fill, number } from "./dom.js";
import { Explanation } from "./explanation.js";
import { showNotice } from "./messages.js";
import { remove } from "./removal.js";

const TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "long" });
const LONGEST_COMMAND = 2_000;

export class Entry {
  #view = new Explanation(byId("archived"), (top) => keepAddress(addressOf(this.#path, { search: this.#search, top })));
  #requests = new Requests(byId("archived"));
  // As the address spells it, which may be in capitals or with the footer's comma. The server reads it as `fonn show` does.
  #id = null;
  // What the question about a removal shows.
  #shown = null;
  #path = "";
  #search = null;

  constructor(list, onRemoved) {
    this.list = list;
    byId("replay").addEventListener("click", () => (location.hash = addressOf("playground", { entry: this.#id })));
    byId("remove-entry").addEventListener("click", async () => {
      const output = this.#shown;
      const notice = await remove([output], `Remove the output ${output.id}?`);
      if (!notice) return;
      if (this.#shown === output) onRemoved();
      showNotice(notice);
    });
  }

  get watched() {
    return this.#id && { id: this.#id };
  }

  async open(values, id, line) {
    this.#id = id;
    this.#path = line ? `history/${id}/${line}` : `history/${id}`;
    this.#search = values.get("search");
    this.#empty();
    // An output that cannot be loaded may be the very one to remove.
    this.#shown = { id, command: "" };
    byId("remove-entry").disabled = false;
    byId("back").href = this.list.addressAfter(id, this.#search);
    byId("back").focus();
    const explanation = await this.#requests.send(`outputs/${encodeURIComponent(id)}`);
    if (!explanation) return;
    fill(byId("entry-command"), clipped(explanation.command, LONGEST_COMMAND) || "(no command)");
    fill(byId("entry-about"), about(explanation));
    byId("entry-cut").textContent = cuts(explanation);
    byId("replay").disabled = false;
    Object.assign(this.#shown, { id: explanation.id, command: explanation.command, created: explanation.created });
    this.#view.show(explanation, { line, search: this.#search, top: Number(values.get("top")) });
  }

  update({ gone }) {
    if (!gone) return;
    this.#empty();
    this.#requests.fail(gone);
  }

  close() {
    this.#id = this.#shown = null;
    this.#empty();
  }

  #empty() {
    this.#requests.cancel();
    this.#view.clear();
    byId("replay").disabled = byId("remove-entry").disabled = true;
    fill(byId("entry-command"), this.#id ?? "");
    byId("entry-about").textContent = byId("entry-cut").textContent = "";
  }
}

function about({ agent, created, exit_code, folder, id, level, mode }) {
  const exit = exit_code === null ? "" : `exit code ${exit_code}`;
  const parts = [TIME.format(created * 1000), folder, agent, `${mode} mode`, `${level} level`, exit, `fonn show ${id}`];
  return parts.filter(Boolean).join(" · ");
}

function cuts({ adapters, budget, is_note, whole }) {
  if (is_note) return whole ? "" : "The original here is only a part of what the run printed.";
  const sentences = [];
  if (!whole) sentences.push("The agent had already cut this output, so the original here is only a part of it.");
  if (adapters.includes("budget")) sentences.push(`fonn cut it to fit ${budget ? `a budget of ${number(budget)}` : "the budget"}.`);
  return sentences.join(" ");
}
