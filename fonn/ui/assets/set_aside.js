// The user's own texts that something else has taken the place of. Each has a button that brings it back.

import { clipped, counted, element } from "./dom.js";

const LONGEST_LABEL = 24;

export class SetAside {
  #chips = new Map();
  #holder;
  #onChoose;

  // `onChoose` is told a text, and the values that the fields had with it.
  constructor(holder, onChoose) {
    this.#holder = holder;
    this.#onChoose = onChoose;
  }

  add(text, values) {
    this.remove(text);
    const firstLine = text.trimStart().match(/.*/)[0];
    const chip = element("button", "chip", `Your text: ${clipped(firstLine, LONGEST_LABEL)}`);
    Object.assign(chip, { type: "button", title: `${counted(text.length, "character")}, kept until you reload` });
    chip.addEventListener("click", () => this.#onChoose(text, values));
    this.#chips.set(text, chip);
    this.#holder.append(chip);
  }

  remove(text) {
    this.#chips.get(text)?.remove();
    this.#chips.delete(text);
  }
}
