// The playground's text. A text area freezes the page on megabytes, and turns carriage returns into newlines.
// So the text is kept beside it, and the area shows a sign in the place of each such control.

import { withSigns, withoutSigns } from "./controls.js";
import { counted, isAllSelected, isEditable } from "./dom.js";

const LONGEST_EDITABLE = 100_000;
// The browser is slow to insert many lines in a way that it can undo.
const [LONGEST_INSERTION, MOST_INSERTED_LINES] = [10_000, 100];

const isSmall = (text) => text.length <= LONGEST_INSERTION && text.split("\n").length <= MOST_INSERTED_LINES;
const isAnOutput = (text) => !isSmall(text) || /[\r\n]/.test(text);

export class TextBox {
  text = "";
  // The text is not the user's own, so an output that is pasted into it takes its place.
  isBorrowed = false;
  // Since it was put here.
  isEdited = false;
  #box;
  #wasAllSelected = false;

  // `onChange` is told whether the user replaced the text, rather than edited it.
  // `onLeave` is told the next text, just before that takes the place of the present one beyond the reach of Undo.
  constructor(box, onChange, onLeave) {
    this.#box = box;
    this.onChange = onChange;
    this.onLeave = onLeave;
    box.addEventListener("beforeinput", () => (this.#wasAllSelected = isAllSelected(box)));
    box.addEventListener("input", () => this.#edited());
    box.addEventListener("copy", (event) => this.#copy(event));
    box.addEventListener("cut", (event) => this.#copy(event) && document.execCommand("delete"));
  }

  hold(text) {
    const isTooLong = text.length > LONGEST_EDITABLE;
    this.onLeave(text);
    [this.text, this.isEdited] = [text, false];
    this.#box.value = isTooLong ? "" : withSigns(text);
    // Otherwise one key would take the place of the whole text.
    this.#box.readOnly = isTooLong;
    this.#box.scrollTo(0, 0);
    this.#box.placeholder = isTooLong
      ? `${counted(text.length, "character")}, too long to edit here. Paste or drop another output to replace it.`
      : "Paste a command's output here";
  }

  // After a whole output the focus leaves the fields, so that the keys for the folds are not typed into them.
  receive(text, { isReplaced = true, keepsFocus = false } = {}) {
    this.hold(text);
    if (!keepsFocus && isEditable(document.activeElement)) document.activeElement.blur();
    this.onChange(isReplaced);
  }

  paste(event) {
    const pasted = event.clipboardData.getData("text/plain");
    const isInBox = event.target === this.#box;
    if (!pasted || (!isInBox && isEditable(event.target))) return;
    event.preventDefault();
    const replaces = !isInBox || isAllSelected(this.#box) || (this.isBorrowed && isAnOutput(pasted));
    if (replaces) this.receive(pasted, { keepsFocus: !isAnOutput(pasted) });
    else this.#insert(pasted);
  }

  #insert(pasted) {
    const text = this.text.slice(0, this.#box.selectionStart) + pasted + this.text.slice(this.#box.selectionEnd);
    if (!isSmall(pasted)) return this.receive(text, { isReplaced: false });
    this.#wasAllSelected = false;
    // No other way of changing a field's value can be undone.
    document.execCommand("insertText", false, withSigns(pasted));
    // A sign that was pasted is only itself.
    this.text = text;
  }

  #copy(event) {
    const selected = this.text.slice(this.#box.selectionStart, this.#box.selectionEnd);
    if (withSigns(selected) === selected) return false;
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
    const typed = withoutSigns(after.slice(head, after.length - tail));
    this.text = this.text.slice(0, head) + typed + this.text.slice(before.length - tail);
    this.isEdited = true;
    this.onChange(this.#wasAllSelected || !this.text);
  }
}
