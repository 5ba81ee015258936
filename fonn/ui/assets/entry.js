// One archived output.

import { Requests } from "./api.js";
import { byId } from "./dom.js";
import { Explanation } from "./explanation.js";

export class Entry {
  #view = new Explanation(byId("archived"));
  #requests = new Requests(byId("archived"));
  #explanation = null;

  constructor(replay) {
    byId("replay").addEventListener("click", () => replay(this.#explanation));
  }

  async open(id, line) {
    this.#view.hide();
    byId("replay").disabled = true;
    byId("entry-command").textContent = id;
    byId("entry-about").textContent = "";
    byId("back").focus();
    const explanation = await this.#requests.send(`outputs/${encodeURIComponent(id)}`);
    if (!explanation) return;
    const { agent, command, exit_code, level, mode } = (this.#explanation = explanation);
    const about = [agent, `${mode} mode`, `${level} level`, exit_code !== null && `exit code ${exit_code}`];
    byId("entry-command").textContent = byId("entry-command").title = command.slice(0, 2_000) || "(no command)";
    byId("entry-about").textContent = [...about.filter(Boolean), `fonn show ${explanation.id}`].join(" · ");
    byId("replay").disabled = false;
    this.#view.show(explanation, line);
  }
}
