// A search's matches in an original, and the one that is chosen.

import { patternOf } from "./dom.js";

export class Matches {
  // The line of each match.
  #lines = [];

  // `line` is where the server found the first. It folds case more fully, so that line may have no match here.
  constructor(lines, search, line) {
    this.pattern = search ? patternOf(search) : null;
    if (this.pattern) {
      lines.forEach((text, index) => text.matchAll(this.pattern).forEach(() => this.#lines.push(index + 1)));
    }
    this.line = line;
    this.index = this.#lines.indexOf(line);
  }

  get count() {
    return this.#lines.length;
  }

  // Which of its line's matches the chosen one is.
  get withinLine() {
    return this.index - this.#lines.indexOf(this.line);
  }

  step(step) {
    this.index = (Math.max(this.index, step > 0 ? -1 : 0) + step + this.count) % this.count;
    this.line = this.#lines[this.index];
  }
}
