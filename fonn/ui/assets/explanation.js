// The view that the playground and the history share: the row of checks, the outcome and the two panes.

import { Alignment } from "./alignment.js";
import { showProblem } from "./api.js";
import { byId, counted, element, number, percent } from "./dom.js";
import { Panes, kindsIn } from "./panes.js";

const VERDICTS = new Map([
  [true, { name: "passed", sign: "✓" }],
  [false, { name: "stopped", sign: "✕" }],
  [null, { name: "skipped", sign: "–" }],
]);

export class Explanation {
  #result = "";

  constructor(root) {
    this.root = root;
    root.append(byId("explanation").content.cloneNode(true));
    this.panes = new Panes(root.querySelectorAll(".pane"));
    this.#part("previous").addEventListener("click", () => this.panes.jump(-1));
    this.#part("next").addEventListener("click", () => this.panes.jump(1));
    this.#part("unfold").addEventListener("click", ({ target }) => {
      target.ariaPressed = String(target.ariaPressed !== "true");
      this.panes.unfoldAll(target.ariaPressed === "true");
    });
    this.#part("copy").addEventListener("click", ({ target }) => this.#copy(target));
    this.#part("comparison").addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
      if ((key === "n" || key === "p") && !ctrlKey && !metaKey && !altKey) this.panes.jump(key === "n" ? 1 : -1);
    });
  }

  hide() {
    this.root.hidden = true;
  }

  show(explanation, line = 0) {
    const { checks, markers, mode, note, original, proposed } = explanation;
    const alignment = new Alignment(explanation);
    this.#result = proposed ?? original;
    this.root.hidden = false;
    this.#part("checks").replaceChildren(...checks.map(checkCard));
    Object.assign(this.#part("note"), { textContent: note, hidden: !note });
    const [headline, detail] = outcome(explanation);
    this.#part("headline").textContent = headline;
    this.#part("detail").textContent = detail;
    this.#part("result-title").textContent = proposed && mode === "observe" ? "Proposal" : "What the model reads";
    const [left, right] = this.root.querySelectorAll(".size");
    left.textContent = size(alignment.original, explanation.original_characters);
    right.textContent = size(alignment.result, explanation.proposed_characters ?? explanation.original_characters);
    const kinds = [...kindsIn(markers), ...(explanation.adapters.includes("cleanup") ? ["cleaned"] : [])];
    this.#part("legend").replaceChildren(...kinds.map((kind) => element("span", `key ${kind}`, kind)));
    for (const name of ["previous", "next", "unfold"]) this.#part(name).disabled = !markers.length;
    this.#part("unfold").ariaPressed = "false";
    this.panes.show(alignment, line);
  }

  #part(name) {
    return this.root.querySelector(`.${name}`);
  }

  async #copy(button) {
    try {
      await navigator.clipboard.writeText(this.#result);
    } catch (error) {
      showProblem(`The browser would not copy it: ${error.message}`);
      return;
    }
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy result"), 1500);
  }
}

const size = (lines, characters) => `${counted(lines.length, "line")}, ${counted(characters, "character")}`;

function checkCard({ name, passed, reason }, index) {
  const verdict = VERDICTS.get(passed);
  const sign = Object.assign(element("span", "sign", verdict.sign), { role: "img", ariaLabel: verdict.name });
  const card = element("li", verdict.name, sign, element("b", "", name), element("span", "reason", reason));
  card.style.setProperty("--order", index);
  return card;
}

function outcome({ adapters, checks, mode, proposed, saved_characters: saved, ...sizes }) {
  if (proposed === null) return ["Left alone", checks.find((check) => check.passed === false).reason];
  const native = sizes.characters_without_fonn;
  const against = native === sizes.original_characters ? "" : ` than the ${number(native)} that the agent would show`;
  const detail = `${counted(Math.abs(saved), "character")} ${saved < 0 ? "more" : "fewer"}${against}`;
  const change = saved < 0 ? "Longer than the agent's preview" : `${percent(saved, native)} shorter`;
  const headline = adapters.includes("budget") ? "Cut to fit" : change;
  if (mode === "observe") return [`Would be ${headline.toLowerCase()}`, `${detail}; the model reads the original`];
  return [headline, detail];
}
