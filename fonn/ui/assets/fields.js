// The playground's fields, and which of their values came with a sample or an entry rather than from the user.

import { keepSigned, withSigns, withoutSigns } from "./controls.js";
import { isAllSelected } from "./dom.js";

// Named as in the address and the request.
const ABOUT_THE_TEXT = ["command", "exit_code", "budget", "tail"];
const CHOICES = ["mode", "level", "reads"];
const NAMES = [...ABOUT_THE_TEXT, ...CHOICES];

export class Fields {
  #elements;
  // For each field whose value came with the text, the value that it gets back when that text goes.
  #borrowed = new Map();
  // The fields that tell of the text. An edited value still does, unless it was typed afresh.
  #filledIn = new Set();

  constructor(form) {
    this.#elements = form.elements;
    form.addEventListener("beforeinput", ({ target }) => isAllSelected(target) && this.#filledIn.delete(target.name));
    form.addEventListener("input", ({ target }) => this.#borrowed.delete(target.name));
    keepSigned(this.#elements.command);
  }

  get values() {
    return Object.fromEntries(NAMES.map((name) => [name, withoutSigns(this.#elements[name].value)]));
  }

  // For the address. A command that came with the text stays out of it: an archived one may hold a secret.
  get chosen() {
    return Object.fromEntries(Object.entries(this.values).filter(([name]) => !this.#borrowed.has(name)));
  }

  choose(values) {
    for (const name of NAMES.filter((name) => name in values)) {
      this.#set(name, values[name]);
      this.#borrowed.delete(name);
    }
  }

  borrow(source) {
    this.giveBack();
    for (const name of NAMES) {
      const isChoice = CHOICES.includes(name);
      if (isChoice && !source[name]) continue;
      this.#borrowed.set(name, isChoice ? this.#elements[name].value : "");
      this.#set(name, source[name] ?? "");
      if (!isChoice && this.#elements[name].value) this.#filledIn.add(name);
    }
  }

  giveBack() {
    for (const name of this.#filledIn) this.#borrowed.set(name, "");
    this.#filledIn.clear();
    for (const [name, value] of this.#borrowed) {
      this.#set(name, value);
      // An empty field is still not the user's choice.
      if (CHOICES.includes(name)) this.#borrowed.delete(name);
    }
  }

  #set(name, value) {
    this.#elements[name].value = withSigns(String(value));
  }
}
