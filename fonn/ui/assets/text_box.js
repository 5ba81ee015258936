// The playground's text. A text area freezes the page on megabytes, and turns carriage returns into newlines.
// So the text is kept beside it, and the area shows a sign of the same length for each carriage return.

import { counted, isEditable } from "./dom.js";

const LONGEST_EDITABLE = 100_000;
const RETURN_SIGN = "␍";

const withSigns = (text) => text.replaceAll("\r", RETURN_SIGN);

export class TextBox {
  text = "";
  // The text is not the user's own, so an output that is pasted into it takes its place.
  isBorrowed = false;
  #box;
  #wasAllSelected = false;

  // `onChange` is told whether the user replaced the text, rather than edited it.
  constructor(box, onChange) {
    this.#box = box;
    this.onChange = onChange;
    box.addEventListener("beforeinput", () => (this.#wasAllSelected = this.#isAllSelected()));
    box.addEventListener("input", () => this.#edited());
    box.addEventListener("copy", (event) => this.#copy(event));
    box.addEventListener("cut", (event) => this.#copy(event) && document.execCommand("delete"));
  }

  hold(text) {
    const isTooLong = text.length > LONGEST_EDITABLE;
    this.text = text;
    this.#box.value = isTooLong ? "" : withSigns(text);
    // Otherwise one key would take the place of the whole text.
    this.#box.readOnly = isTooLong;
    this.#box.scrollTo(0, 0);
    this.#box.placeholder = isTooLong
      ? `${counted(text.length, "character")}, too long to edit here. Paste or drop another output to replace it.`
      : "Paste a command's output here";
  }

  // The focus leaves the fields, so that the keys for the folds are not typed into them.
  receive(text, isReplaced = true) {
    this.hold(text);
    if (isEditable(document.activeElement)) document.activeElement.blur();
    this.onChange(isReplaced);
  }

  paste(event) {
    const pasted = event.clipboardData.getData("text/plain");
    const isInBox = event.target === this.#box;
    if (!pasted || (!isInBox && isEditable(event.target))) return;
    event.preventDefault();
    const { selectionStart: start, selectionEnd: end } = this.#box;
    if (!isInBox || this.#isAllSelected() || (this.isBorrowed && pasted.includes("\n"))) this.receive(pasted);
    else this.receive(this.text.slice(0, start) + pasted + this.text.slice(end), false);
  }

  #isAllSelected() {
    return this.#box.selectionEnd - this.#box.selectionStart === this.#box.value.length;
  }

  #copy(event) {
    const selected = this.text.slice(this.#box.selectionStart, this.#box.selectionEnd);
    if (!selected.includes("\r")) return false;
    event.preventDefault();
    event.clipboardData.setData("text/plain", selected);
    return true;
  }

  // Only the part that changed is read from the area. A sign in it is one that Undo brought back.
  #edited() {
    const [before, after] = [withSigns(this.text), this.#box.value];
    const shorter = Math.min(before.length, after.length);
    let [head, tail] = [0, 0];
    while (head < shorter && before[head] === after[head]) head++;
    while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    const typed = after.slice(head, after.length - tail).replaceAll(RETURN_SIGN, "\r");
    this.text = this.text.slice(0, head) + typed + this.text.slice(before.length - tail);
    this.onChange(this.#wasAllSelected || !this.text);
  }
}
