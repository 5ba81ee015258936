// Two panes that scroll together. Of a long output, only the rows in view are in the document.

import { lastAtMost } from "./alignment.js";
import { counted, element } from "./dom.js";

const ROW_HEIGHT = 20;
// Browsers cap an element's height, so past this the scroll bar is scaled.
const TALLEST = 8_000_000;
// Up to this many rows are all drawn, so that the browser's own search finds them.
const DRAWN_WHOLE = 600;
const MARGIN_ROWS = 30;
const ROWS_ABOVE_TARGET = 2;
const LONGEST_LINE = 4_000;
const MOST_CONTROLS = 60;
const CONTROL = /(\x1b\[[0-9;:?]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069])/;

export function kindsIn(markers) {
  return new Set(markers.flatMap((marker) => (marker.cut ? ["cut"] : marker.folds.map((fold) => fold.kind))));
}

export class Panes {
  #alignment = null;
  #drawn = "";
  #follower = null;
  #foundLine = 0;
  #currentBlock = null;

  constructor(panes) {
    this.panes = [...panes];
    for (const pane of this.panes) pane.addEventListener("scroll", () => this.#scrolled(pane));
    this.panes[0].addEventListener("click", ({ target }) => this.#clicked(target));
    new ResizeObserver(() => this.#draw()).observe(this.panes[0]);
  }

  show(alignment, line) {
    this.#alignment = alignment;
    this.#currentBlock = null;
    this.#foundLine = line >= 1 && line <= alignment.original.length ? line : 0;
    for (const pane of this.panes) pane.style.setProperty("--digits", String(alignment.original.length).length);
    this.#scrollTo(this.#foundLine ? (alignment.reveal(line) - ROWS_ABOVE_TARGET) * ROW_HEIGHT : 0);
  }

  unfoldAll(open) {
    const { block } = this.#alignment.row(Math.floor(this.#top / ROW_HEIGHT));
    const into = block.marker ? 0 : this.#top - block.row * ROW_HEIGHT;
    for (const each of this.#alignment.blocks) each.open = open;
    this.#alignment.layOut();
    this.#scrollTo(block.row * ROW_HEIGHT + into);
  }

  jump(step) {
    const folds = this.#alignment.blocks.filter((block) => block.marker);
    if (!folds.length) return;
    const [top, current] = [this.#top / ROW_HEIGHT, this.#currentBlock];
    const inView = current && current.row >= top - 1 && current.row < top + this.panes[0].clientHeight / ROW_HEIGHT;
    const from = inView ? folds.indexOf(current) : lastAtMost(folds, "row", top - 1) + Number(step < 0);
    this.#currentBlock = folds.at((from + step) % folds.length);
    this.#scrollTo((this.#currentBlock.row - ROWS_ABOVE_TARGET) * ROW_HEIGHT);
  }

  get #scale() {
    const [height, view] = [this.#alignment.rowCount * ROW_HEIGHT, this.panes[0].clientHeight];
    return height > TALLEST ? (height - view) / (TALLEST - view) : 1;
  }

  // How far down the rows are scrolled, in pixels, as if no scaling were needed.
  get #top() {
    return this.panes[0].scrollTop * this.#scale;
  }

  #scrollTo(top) {
    for (const pane of this.panes) {
      pane.firstChild.style.height = `${Math.min(this.#alignment.rowCount * ROW_HEIGHT, TALLEST)}px`;
      pane.scrollTop = top / this.#scale;
    }
    this.#drawn = "";
    this.#draw();
  }

  #scrolled(pane) {
    // The other pane's echo must not be sent back: that would stop a smooth scroll.
    const isEcho = this.#follower?.pane === pane && this.#follower.top === pane.scrollTop;
    if (!isEcho) {
      const other = this.panes.find((each) => each !== pane);
      other.scrollTop = pane.scrollTop;
      this.#follower = { pane: other, top: other.scrollTop };
    }
    this.#draw();
  }

  #clicked(target) {
    const index = target.closest(".skipped")?.dataset.row;
    if (index === undefined) return;
    const top = this.#top;
    this.#alignment.row(Number(index)).block.open = true;
    this.#alignment.layOut();
    this.#scrollTo(top);
  }

  #draw() {
    if (!this.#alignment) return;
    const count = this.#alignment.rowCount;
    const { clientHeight, scrollTop } = this.panes[0];
    const step = Math.floor(this.#top / ROW_HEIGHT / MARGIN_ROWS);
    const first = count <= DRAWN_WHOLE ? 0 : Math.max(step - 1, 0) * MARGIN_ROWS;
    const wanted = count <= DRAWN_WHOLE ? count : Math.ceil(clientHeight / ROW_HEIGHT) + 3 * MARGIN_ROWS;
    const [left, right] = this.panes.map((pane) => pane.querySelector(".rows"));
    left.style.top = right.style.top = `${scrollTop - this.#top + first * ROW_HEIGHT}px`;
    if (this.#drawn === `${first}+${wanted}`) return;
    this.#drawn = `${first}+${wanted}`;
    const pairs = Array.from({ length: Math.min(wanted, count - first) }, (_, offset) => this.#pair(first + offset));
    left.replaceChildren(...pairs.map((pair) => pair[0]));
    right.replaceChildren(...pairs.map((pair) => pair[1]));
  }

  #pair(index) {
    const { original, result } = this.#alignment;
    const { block, offset, line, skipped } = this.#alignment.row(index);
    if (block.footer) return [row("void"), row("marker footer", "", result[block.resultIndex])];
    const found = line === this.#foundLine ? " found" : "";
    if (!block.marker) {
      const shown = result[block.resultIndex + offset] ?? "";
      const style = shown === original[line - 1] ? "kept" : "kept cleaned";
      return [row(style + found, line, original[line - 1]), row(style, line, shown)];
    }
    const { folds, cut, marker } = block.marker;
    const fold = folds[Math.max(lastAtMost(folds, "first_line", line ?? block.line), 0)];
    const style = `${cut ? "cut" : (fold?.kind ?? "noise")}${block === this.#currentBlock ? " current" : ""}`;
    const left = skipped
      ? row(`folded skipped ${style}`, "", `⋯ ${counted(skipped, "more line")}`)
      : row(`folded ${style}${found}`, line, original[line - 1]);
    left.dataset.row = index;
    left.title = skipped ? "Click to show them" : fold ? `${fold.adapter}, ${fold.kind}: ${fold.label}` : marker;
    if (offset === 0) return [left, row(`marker ${style}`, "", marker)];
    return [left, row("void", "", offset === 1 ? takers(block.marker) : "")];
  }
}

function takers({ cut, folds }) {
  if (!folds.length) return cut ? "↳ cut to fit the budget" : "";
  return `↳ folded by ${[...new Set(folds.map((fold) => `${fold.adapter} (${fold.kind})`))].join(", ")}`;
}

function row(style, line = "", text = "") {
  const pieces = text.slice(0, LONGEST_LINE).split(CONTROL);
  const nodes = pieces.slice(0, 2 * MOST_CONTROLS).map((piece, at) => (at % 2 ? control(spelled(piece)) : piece));
  const rest = pieces.slice(2 * MOST_CONTROLS).map((piece, at) => (at % 2 ? spelled(piece) : piece));
  const clipped = text.length > LONGEST_LINE ? control(` ⋯ ${counted(text.length - LONGEST_LINE, "more character")}`) : "";
  const node = element("div", `row ${style}`, ...nodes, rest.join(""), clipped);
  node.dataset.line = line;
  return node;
}

const control = (text) => element("span", "control", text);

function spelled(piece) {
  const named = { "\x1b": "\\e", "\r": "\\r", "\b": "\\b" }[piece[0]];
  return (named ?? `\\u${piece.charCodeAt(0).toString(16).padStart(4, "0")}`) + piece.slice(1);
}
