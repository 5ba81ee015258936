// Two panes that scroll together. Of a long output, only the rows in view are in the document.

import { counted, debounced, element } from "./dom.js";
import { captionOf, foldAt, kindOf } from "./markers.js";
import { clickEnded } from "./pointer.js";
import { row } from "./row.js";

const ROW_HEIGHT = 20;
// Browsers cap an element's height, so past this the scroll bar is scaled.
const TALLEST = 8_000_000;
// Up to this many rows are all drawn, so that the browser's own search finds them.
const DRAWN_WHOLE = 600;
const MARGIN_ROWS = 30;
const ROWS_ABOVE_TARGET = 2;
// Generous sizes in pixels, to tell the markers that cannot need a second row.
const [WIDEST_CHARACTER, WIDEST_MARGINS] = [8, 100];

export class Panes {
  #alignment = null;
  #matches = null;
  #drawn = "";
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
    this.#alignment = this.#matches = null;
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

  // The browser wraps them, all in one go, and each then takes that many rows of both panes.
  #wrapMarkers() {
    const { blocks, result } = this.#alignment;
    this.#wrappedAt = this.panes[1].clientWidth;
    const columns = (this.#wrappedAt - WIDEST_MARGINS) / WIDEST_CHARACTER;
    const probes = new Map();
    const holder = element("div", "rows");
    for (const block of blocks.filter(({ marker, shown }) => marker && shown)) {
      const text = result[block.resultIndex];
      block.textRows = 1;
      if (text.length > columns || /[^ -~]/.test(text)) probes.set(block, holder.appendChild(row("marker remark", "", text)));
    }
    this.panes[1].firstChild.append(holder);
    for (const [block, probe] of probes) block.textRows = Math.round(probe.offsetHeight / ROW_HEIGHT);
    holder.remove();
    this.#alignment.layOut();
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

  async #scrolled(pane) {
    // The other pane's echo must not be sent back: that would stop a smooth scroll.
    const isEcho = this.#follower?.pane === pane && this.#follower.top === pane.scrollTop;
    if (!isEcho) {
      const other = this.panes.find((each) => each !== pane);
      other.scrollTop = pane.scrollTop;
      this.#follower = { pane: other, top: other.scrollTop };
    }
    if (pane.querySelector(".skipped:active")) await clickEnded();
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
    const stop = Math.min(first + wanted, count);
    const indexes = Array.from({ length: stop - first }, (_, offset) => first + offset);
    const focused = left.querySelector(":focus")?.dataset.row;
    left.replaceChildren(...indexes.map((index) => this.#originalRow(index)));
    right.replaceChildren(...indexes.flatMap((index) => this.#resultRow(index, first, stop)));
    if (focused) (left.querySelector(`.skipped[data-row="${focused}"]`) ?? this.panes[0]).focus({ preventScroll: true });
  }

  #originalRow(index) {
    const { original, result } = this.#alignment;
    const { block, offset, line, skipped } = this.#alignment.row(index);
    if (!line && !skipped) return row("void");
    if (!block.marker) {
      const isExact = offset < block.shown && result[block.resultIndex + offset] === original[line - 1];
      return this.#textRow(isExact ? "kept" : "kept cleaned", line, original[line - 1]);
    }
    const style = `folded ${this.#styleOf(block, line)}`;
    const fold = foldAt(block.marker, line ?? block.line);
    const node = skipped ? row(`skipped ${style}`, "", `⋯ ${counted(skipped, "more line")}`) : this.#textRow(style, line, original[line - 1]);
    node.dataset.row = index;
    node.title = fold ? `${fold.adapter}, ${fold.kind}: ${fold.label}` : block.marker.marker;
    if (skipped) Object.assign(node, { role: "button", tabIndex: 0, title: "Show these lines" });
    return node;
  }

  // A marker is one element for all of its block's rows that are drawn, from `first` to `stop`.
  #resultRow(index, first, stop) {
    const { original, result } = this.#alignment;
    const { block, offset, line } = this.#alignment.row(index);
    const text = result[block.resultIndex + (block.marker ? 0 : offset)];
    if (!block.marker) {
      return offset < block.shown ? this.#textRow(text === original[line - 1] ? "kept" : "kept cleaned", line, text) : row("void");
    }
    if (offset && index !== first) return [];
    const pinned = element("div", "");
    if (block.shown) pinned.append(row(`marker ${this.#styleOf(block)}`, "", text, this.#matches.pattern));
    if (block.rows > (block.textRows ?? 0)) pinned.append(row("void", "", captionOf(block.marker)));
    const stretch = element("div", "stretch", pinned);
    stretch.style.height = `${(Math.min(block.row + block.rows, stop) - index) * ROW_HEIGHT}px`;
    return stretch;
  }

  #textRow(style, line, text) {
    const { line: found, pattern } = this.#matches;
    return line === found ? row(`${style} found`, line, text, pattern, this.#matches.withinLine) : row(style, line, text, pattern);
  }

  #styleOf(block, line = block.line) {
    const kind = kindOf(block.marker, line);
    return block === this.#currentBlock ? `${kind} current` : kind;
  }
}

function bringMatchIntoView(pane) {
  pane.scrollLeft = 0;
  const [match, view] = [pane.querySelector("mark.chosen")?.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (match && match.right > view.left + pane.clientWidth) pane.scrollLeft = match.left - view.left - pane.clientWidth / 3;
}
