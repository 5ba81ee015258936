// Two panes that scroll together. Of a long output, only the rows in view are in the document.

import { lastAtMost } from "./alignment.js";
import { counted, debounced, patternOf } from "./dom.js";
import { row } from "./row.js";

const ROW_HEIGHT = 20;
// Browsers cap an element's height, so past this the scroll bar is scaled.
const TALLEST = 8_000_000;
// Up to this many rows are all drawn, so that the browser's own search finds them.
const DRAWN_WHOLE = 600;
const MARGIN_ROWS = 30;
const ROWS_ABOVE_TARGET = 2;

export function kindsIn(markers) {
  return new Set(markers.flatMap((marker) => (marker.cut ? ["cut"] : marker.folds.map((fold) => fold.kind))));
}

export class Panes {
  #alignment = null;
  #drawn = "";
  #follower = null;
  #foundLine = 0;
  #pattern = null;
  #currentBlock = null;

  // `onMove` is told the line at the top, or null for the first.
  constructor(panes, onMove) {
    this.panes = [...panes];
    const tellSoon = debounced(() => this.#alignment && onMove(this.#topLine()), 200);
    for (const pane of this.panes) {
      pane.addEventListener("scroll", () => {
        this.#scrolled(pane);
        tellSoon();
      });
    }
    this.panes[0].addEventListener("click", ({ target }) => this.#openFoldOf(target));
    this.panes[0].addEventListener("keydown", (event) => {
      if ((event.key !== "Enter" && event.key !== " ") || !event.target.matches(".skipped")) return;
      event.preventDefault();
      this.#openFoldOf(event.target);
    });
    new ResizeObserver(() => this.#draw()).observe(this.panes[0]);
  }

  // `line` is the one that `search` found, and `top` the one to start at.
  show(alignment, { line, search, top }) {
    const exists = (number) => Number.isInteger(number) && number >= 1 && number <= alignment.original.length;
    this.#alignment = alignment;
    this.#currentBlock = null;
    this.#foundLine = exists(line) ? line : 0;
    this.#pattern = search ? patternOf(search) : null;
    for (const pane of this.panes) {
      pane.style.setProperty("--digits", String(alignment.original.length).length);
      pane.scrollLeft = 0;
    }
    const foundRow = this.#foundLine ? alignment.reveal(line) - ROWS_ABOVE_TARGET : 0;
    this.#scrollTo((exists(top) ? alignment.reveal(top) : foundRow) * ROW_HEIGHT);
    for (const pane of this.panes) bringMatchIntoView(pane);
    if (this.#foundLine) this.panes[0].scrollIntoView({ block: "nearest" });
  }

  clear() {
    this.#alignment = null;
    for (const pane of this.panes) pane.querySelector(".rows").replaceChildren();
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
    const above = lastAtMost(folds, "row", this.#top / ROW_HEIGHT - 1);
    const nearest = step > 0 ? above + 1 : above;
    const index = this.#isCurrentInView() ? folds.indexOf(this.#currentBlock) + step : nearest;
    this.#currentBlock = folds.at(index % folds.length);
    this.#scrollTo((this.#currentBlock.row - ROWS_ABOVE_TARGET) * ROW_HEIGHT);
  }

  // Opens or closes the fold that `jump` went to, or else the next one.
  toggleCurrent() {
    if (!this.#isCurrentInView()) this.jump(1);
    if (this.#currentBlock) this.#setOpen(this.#currentBlock, this.#currentBlock.closed);
  }

  #isCurrentInView() {
    const [top, current] = [this.#top / ROW_HEIGHT, this.#currentBlock];
    return current !== null && current.row >= top - 1 && current.row < top + this.panes[0].clientHeight / ROW_HEIGHT;
  }

  #topLine() {
    const index = Math.min(Math.round(this.#top / ROW_HEIGHT), this.#alignment.rowCount - 1);
    if (index <= 0) return null;
    const { block, line } = this.#alignment.row(index);
    return line ?? block.line;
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

  #openFoldOf(target) {
    const index = target.closest(".skipped")?.dataset.row;
    if (index === undefined) return;
    this.#currentBlock = this.#alignment.row(Number(index)).block;
    this.#setOpen(this.#currentBlock, true);
  }

  #setOpen(block, open) {
    const top = this.#top;
    block.open = open;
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
    const focused = left.querySelector(":focus")?.dataset.row;
    left.replaceChildren(...pairs.map((pair) => pair[0]));
    right.replaceChildren(...pairs.map((pair) => pair[1]));
    if (focused) (left.querySelector(`.skipped[data-row="${focused}"]`) ?? this.panes[0]).focus({ preventScroll: true });
  }

  #pair(index) {
    const { original, result, isNote } = this.#alignment;
    const { block, offset, line, skipped } = this.#alignment.row(index);
    if (block.added) return [row("void"), row(`marker ${block.added}`, "", result[block.resultIndex])];
    const found = line === this.#foundLine ? " found" : "";
    const pattern = found ? this.#pattern : null;
    if (isNote) {
      const left = line <= original.length ? row(`kept${found}`, line, original[line - 1], pattern) : row("void");
      return [left, line <= result.length ? row("kept", "", result[line - 1]) : row("void")];
    }
    if (!block.marker) {
      const shown = result[block.resultIndex + offset] ?? "";
      const style = shown === original[line - 1] ? "kept" : "kept cleaned";
      return [row(style + found, line, original[line - 1], pattern), row(style, line, shown, pattern)];
    }
    const { folds, cut, marker } = block.marker;
    const fold = folds[Math.max(lastAtMost(folds, "first_line", line ?? block.line), 0)];
    const kind = cut ? "cut" : (fold?.kind ?? "noise");
    const style = block === this.#currentBlock ? `${kind} current` : kind;
    const left = skipped
      ? row(`folded skipped ${style}`, "", `⋯ ${counted(skipped, "more line")}`)
      : row(`folded ${style}${found}`, line, original[line - 1], pattern);
    left.dataset.row = index;
    left.title = fold ? `${fold.adapter}, ${fold.kind}: ${fold.label}` : marker;
    if (skipped) Object.assign(left, { role: "button", tabIndex: 0, title: "Show these lines" });
    if (offset === 0) return [left, row(`marker ${style}`, "", marker)];
    return [left, row("void", "", offset === 1 ? takers(block.marker) : "")];
  }
}

function bringMatchIntoView(pane) {
  const [match, view] = [pane.querySelector("mark")?.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (match && match.right > view.left + pane.clientWidth) pane.scrollLeft = match.left - view.left - pane.clientWidth / 3;
}

function takers({ cut, folds }) {
  if (!folds.length) return cut ? "↳ cut to fit the budget" : "";
  return `↳ folded by ${[...new Set(folds.map((fold) => `${fold.adapter} (${fold.kind})`))].join(", ")}`;
}
