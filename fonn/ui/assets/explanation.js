// The view that the playground and the history share: the row of checks, the outcome and the two panes.

import { Alignment, splitLines } from "./alignment.js";
import { byId, counted, element, fill, isEditable, number, percent, titled } from "./dom.js";
import { groupsIn, kindsIn } from "./markers.js";
import { Matches } from "./matches.js";
import { clearProblem, showProblem } from "./messages.js";
import { Panes } from "./panes.js";
import { row } from "./row.js";

const VERDICTS = new Map([
  [true, { name: "passed", sign: "✓" }],
  [false, { name: "stopped", sign: "✕" }],
  [null, { name: "skipped", sign: "–" }],
]);

const MOST_PIPED_ROWS = 500;

const KEYS = { like: "fails alike", counted: "counting", untold: "not in the note" };

export class Explanation {
  #result = "";
  #matches = null;

  constructor(root, onMove) {
    this.root = root;
    root.append(byId("explanation").content.cloneNode(true));
    this.panes = new Panes(root.querySelectorAll(".pane"), onMove);
    this.#part("previous").addEventListener("click", () => this.panes.jump(-1));
    this.#part("next").addEventListener("click", () => this.panes.jump(1));
    this.#part("previous-match").addEventListener("click", () => this.#goToMatch(-1));
    this.#part("next-match").addEventListener("click", () => this.#goToMatch(1));
    this.#part("toggle").addEventListener("click", () => this.panes.toggleCurrent());
    this.#part("unfold").addEventListener("click", ({ target }) => {
      target.ariaPressed = String(target.ariaPressed !== "true");
      this.panes.unfoldAll(target.ariaPressed === "true");
    });
    this.#part("copy").addEventListener("click", ({ target }) => this.#copy(target));
    document.addEventListener("keydown", (event) => this.#pressed(event));
  }

  // The text leaves the document too, since its output may be forgotten.
  clear() {
    this.root.hidden = true;
    this.#result = "";
    this.#matches = null;
    this.panes.clear();
    this.#showPiped(null);
    for (const name of ["checks", "notes", "detail", "groups"]) this.#part(name).replaceChildren();
  }

  // `line` is the one that `search` found, and `top` the one to start at.
  show(explanation, { line, search, top }) {
    const { checks, markers, note, original, proposed } = explanation;
    const alignment = new Alignment(explanation);
    this.#result = proposed ?? original;
    this.root.hidden = false;
    this.#part("checks").replaceChildren(...checks.map(checkCard));
    const notes = [note, explanation.watching, ...explanation.rule_notes].filter(Boolean);
    this.#part("notes").replaceChildren(...notes.map((text) => element("p", "note", text)));
    const [headline, detail] = outcome(explanation);
    this.#part("headline").textContent = headline;
    fill(this.#part("detail"), detail);
    this.#showPiped(explanation.piped);
    [this.#part("original-title").textContent, this.#part("result-title").textContent] = titles(explanation);
    this.#part("groups").replaceChildren(...groupsIn(alignment.blocks).map((group) => this.#groupButton(group)));
    const [left, right] = this.root.querySelectorAll(".size");
    left.textContent = size(alignment.original.length, explanation.original_characters);
    right.textContent = size(alignment.result.length, explanation.proposed_characters ?? explanation.original_characters);
    const kinds = [...kindsIn(markers)];
    if (explanation.adapters.includes("cleanup")) kinds.push("cleaned");
    if (explanation.rows) kinds.push("compacted");
    this.#part("legend").replaceChildren(...kinds.map((kind) => element("span", `key ${kind}`, KEYS[kind] ?? kind)));
    for (const name of ["previous", "next", "toggle", "unfold"]) this.#part(name).disabled = !alignment.folds.length;
    this.#matches = new Matches(alignment.original, search, line || null);
    this.#tellPosition();
    this.panes.show(alignment, this.#matches, top);
    this.#part("unfold").ariaPressed = String(alignment.folds.length > 0 && alignment.folds.every((fold) => fold.open));
  }

  // What the note calls "above".
  #showPiped(piped) {
    const [heading, holder] = this.#part("piped").children;
    const lines = splitLines(piped?.text ?? "");
    const rows = lines.slice(-MOST_PIPED_ROWS).map((line) => row("", "", line));
    if (lines.length > rows.length) rows.unshift(row("void", "", `⋯ ${counted(lines.length - rows.length, "earlier line")}`));
    this.#part("piped").hidden = !piped;
    fill(heading, ...(piped ? ["What the model reads from the pipe ", element("span", "muted", piped.about)] : []));
    holder.replaceChildren(...rows);
  }

  #groupButton({ title, rest, block }) {
    const button = titled(element("button", "", element("b", "", title), rest), title + rest);
    button.type = "button";
    button.addEventListener("click", () => this.panes.showBlock(block));
    return element("li", "", button);
  }

  #goToMatch(step) {
    if (!this.#matches.count) return;
    this.#matches.step(step);
    this.#tellPosition();
    this.panes.showMatch();
  }

  #tellPosition() {
    const { count, index } = this.#matches;
    this.#part("matches").hidden = !count;
    this.#part("position").textContent = `Match ${index < 0 ? "–" : number(index + 1)} of ${number(count)}`;
  }

  #pressed({ key, ctrlKey, metaKey, altKey, target }) {
    if (this.root.hidden || ctrlKey || metaKey || altKey || isEditable(target) || byId("confirm").open) return;
    if (key === "n" || key === "p") this.panes.jump(key === "n" ? 1 : -1);
    else if (key === "m" || key === "M") this.#goToMatch(key === "m" ? 1 : -1);
    else if (key === "o" || (key === "Enter" && target.matches(".pane"))) this.panes.toggleCurrent();
    else return;
    this.panes.panes[0].scrollIntoView({ block: "nearest" });
  }

  #part(name) {
    return this.root.querySelector(`.${name}`);
  }

  async #copy(button) {
    try {
      await navigator.clipboard.writeText(this.#result);
    } catch (error) {
      showProblem(this, `The browser would not copy it: ${error.message}`);
      return;
    }
    clearProblem(this);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy result"), 1500);
  }
}

const size = (lines, characters) => `${counted(lines, "line")}, ${counted(characters, "character")}`;

function checkCard({ name, passed, reason }, index) {
  const verdict = VERDICTS.get(passed);
  const sign = Object.assign(element("span", "sign", verdict.sign), { role: "img", ariaLabel: verdict.name });
  const card = element("li", verdict.name, sign, element("b", "", name), element("span", "reason", reason));
  card.style.setProperty("--order", index);
  return card;
}

function titles({ is_note: isNote, mode, proposed }) {
  const isProposal = proposed && mode === "observe";
  if (isNote) return ["What the run printed", isProposal ? "Proposed note" : "The note"];
  return ["Original", isProposal ? "Proposal" : "What the model reads"];
}

// The headline compares the two panes. Where the agent would have cut the original, the detail says what is really saved.
function outcome(explanation) {
  const { adapters, checks, mode, proposed } = explanation;
  const stopped = checks.find((check) => check.passed === false);
  if (proposed === null) return ["Left alone", stopped.reason];
  if (explanation.is_note && stopped) return ["No note", stopped.reason];
  if (explanation.is_note) {
    const size = counted(explanation.proposed_characters, "character");
    if (mode === "observe") return ["Would add a note", `${size}; the model does not read it`];
    const kept = explanation.tail ? `the last ${counted(explanation.tail, "line")}` : "the part that a pipe or the agent kept";
    return ["Added a note", `${size}, after ${kept}`];
  }
  const { original_characters: original, characters_without_fonn: native, saved_characters: saved } = explanation;
  const fewer = original - explanation.proposed_characters;
  let headline = `${percent(fewer, original)} shorter`;
  let detail = `${counted(fewer, "character")} fewer`;
  if (adapters.includes("budget")) headline += ", cut to fit";
  if (native !== original) {
    const change = saved < 0 ? `but ${number(-saved)} more` : `and ${number(saved)} fewer`;
    detail += `, ${change} than the ${number(native)} that the agent would show`;
  }
  if (mode === "observe") return [`Would be ${headline}`, `${detail}; the model reads the original`];
  return [headline, detail];
}
