// Two panes that scroll together, and go to folds and matches.

import { debounced } from "./dom.js";
import { Drawing, ROW_HEIGHT } from "./drawing.js";
import { clickEnded } from "./pointer.js";
import { wrapMarkers } from "./wrapping.js";

// Browsers cap an element's height, so past this the scroll bar is scaled.
const TALLEST = 8_000_000;
const ROWS_ABOVE_TARGET = 2;

export class Panes {
  #alignment = null;
  #matches = null;
  #drawing = null;
  #wrappedAt = null;
  #follower = null;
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
    new ResizeObserver(() => this.#resized()).observe(this.panes[1]);
  }

  // `top` is the line to start at. Without one, that is the chosen match.
  show(alignment, matches, top) {
    // A new result for the same text must not undo a click that came just before it.
    const opened = alignment.text === this.#alignment?.text ? this.#alignment.folds.filter((fold) => fold.open) : [];
    const openLines = new Set(opened.map((fold) => fold.line));
    for (const fold of alignment.folds) fold.open = openLines.has(fold.line);
    [this.#alignment, this.#matches, this.#currentBlock] = [alignment, matches, null];
    for (const pane of this.panes) {
      pane.style.setProperty("--digits", String(alignment.original.length).length);
      pane.scrollLeft = 0;
    }
    this.#wrapMarkers();
    if (this.#exists(matches.line)) this.showMatch();
    else this.#scrollTo(0);
    if (this.#exists(top)) this.#scrollTo(alignment.reveal(top) * ROW_HEIGHT);
  }

  showMatch() {
    const index = this.#alignment.reveal(this.#matches.line);
    const { block } = this.#alignment.row(index);
    this.#currentBlock = block.marker ? block : null;
    this.#scrollTo((index - ROWS_ABOVE_TARGET) * ROW_HEIGHT);
    for (const pane of this.panes) bringMatchIntoView(pane);
    this.panes[0].scrollIntoView({ block: "nearest" });
  }

  showBlock(block) {
    this.#currentBlock = null;
    this.#scrollTo(block.row * ROW_HEIGHT);
    this.panes[1].scrollIntoView({ block: "nearest" });
  }

  clear() {
    this.#alignment = this.#matches = this.#drawing = null;
    for (const pane of this.panes) pane.querySelector(".rows").replaceChildren();
  }

  unfoldAll(open) {
    this.#keepingPlace(() => {
      for (const fold of this.#alignment.folds) fold.open = open;
      this.#alignment.layOut();
    });
  }

  jump(step) {
    const { folds } = this.#alignment;
    if (!folds.length) return;
    const above = folds.findLastIndex((fold) => fold.row <= this.#top / ROW_HEIGHT - 1);
    const nearest = step > 0 ? above + 1 : above;
    const index = this.#isInView(this.#currentBlock) ? folds.indexOf(this.#currentBlock) + step : nearest;
    this.#currentBlock = folds.at(index % folds.length);
    this.#scrollTo((this.#currentBlock.row - ROWS_ABOVE_TARGET) * ROW_HEIGHT);
  }

  // Opens or closes the highlighted fold if that is in view, or else the first in view that can be.
  toggleCurrent() {
    const canToggle = (block) => (block.closed || block.open) && this.#isInView(block);
    const block = this.#isInView(this.#currentBlock) ? this.#currentBlock : this.#alignment.folds.find(canToggle);
    if (block) this.#setOpen(block, block.closed);
  }

  #exists(line) {
    return Number.isInteger(line) && line >= 1 && line <= this.#alignment.original.length;
  }

  #isInView(block) {
    const [top, height] = [this.#top / ROW_HEIGHT, this.panes[0].clientHeight / ROW_HEIGHT];
    return block !== null && block.row + block.rows > top + 0.5 && block.row < top + height - 0.5;
  }

  #topLine() {
    const index = Math.min(Math.round(this.#top / ROW_HEIGHT), this.#alignment.rowCount - 1);
    if (index <= 0) return null;
    const { block, line } = this.#alignment.row(index);
    return line ?? block.line;
  }

  #keepingPlace(layOut) {
    const { block } = this.#alignment.row(Math.floor(this.#top / ROW_HEIGHT));
    const into = this.#top - block.row * ROW_HEIGHT;
    layOut();
    this.#scrollTo(block.row * ROW_HEIGHT + (into < block.rows * ROW_HEIGHT ? into : 0));
  }

  #resized() {
    if (!this.#alignment?.rowCount) return;
    if (this.panes[1].clientWidth === this.#wrappedAt) this.#draw();
    else this.#keepingPlace(() => this.#wrapMarkers());
  }

  #wrapMarkers() {
    this.#wrappedAt = this.panes[1].clientWidth;
    wrapMarkers(this.#alignment, this.panes[1]);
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
    this.#drawing = new Drawing(this.panes, this.#alignment, this.#matches, this.#currentBlock);
    this.#draw();
  }

  async #scrolled(pane) {
    // The other pane's echo must not be sent back: that would stop a smooth scroll.
    const isEcho = this.#follower?.pane === pane && this.#follower.top === pane.scrollTop;
    if (!isEcho) {
      const other = this.panes.find((each) => each !== pane);
      other.scrollTop = pane.scrollTop;
      this.#follower = { pane: other, top: other.scrollTop };
    }
    // Redrawing would take away the row that is being clicked.
    if (this.panes[0].querySelector(".skipped:active")) await clickEnded();
    this.#draw();
  }

  #openFoldOf(target) {
    const index = target.closest(".skipped")?.dataset.row;
    if (index === undefined) return;
    this.#setOpen(this.#alignment.row(Number(index)).block, true);
  }

  // A fold that is closed from deep inside must still be in view.
  #setOpen(block, open) {
    const top = Math.min(this.#top, block.row * ROW_HEIGHT);
    this.#currentBlock = block;
    block.open = open;
    this.#alignment.layOut();
    this.#scrollTo(top);
  }

  #draw() {
    if (this.#drawing) this.#drawing.draw(this.#top);
  }
}

function bringMatchIntoView(pane) {
  pane.scrollLeft = 0;
  const [match, view] = [pane.querySelector("mark.chosen")?.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (match && match.right > view.left + pane.clientWidth) pane.scrollLeft = match.left - view.left - pane.clientWidth / 3;
}
