// Puts the two panes' rows in the document: of a long output, only those near the view.

import { counted, element, titled } from "./dom.js";
import { captionOf, foldAt, kindOf } from "./markers.js";
import { row } from "./row.js";

export const ROW_HEIGHT = 20;
// Up to this many rows are all drawn, so that the browser's own search finds them.
const DRAWN_WHOLE = 600;
const MARGIN_ROWS = 30;

// It is of one layout. When the rows or the highlight change, a new one takes its place.
export class Drawing {
  #panes;
  #alignment;
  #matches;
  #currentBlock;
  #drawn = "";

  constructor(panes, alignment, matches, currentBlock) {
    [this.#panes, this.#alignment, this.#matches, this.#currentBlock] = [panes, alignment, matches, currentBlock];
  }

  // `top` is how far down the rows are scrolled, in pixels.
  draw(top) {
    const count = this.#alignment.rowCount;
    const { clientHeight, scrollTop } = this.#panes[0];
    const step = Math.floor(top / ROW_HEIGHT / MARGIN_ROWS);
    const first = count <= DRAWN_WHOLE ? 0 : Math.max(step - 1, 0) * MARGIN_ROWS;
    const wanted = count <= DRAWN_WHOLE ? count : Math.ceil(clientHeight / ROW_HEIGHT) + 3 * MARGIN_ROWS;
    const [left, right] = this.#panes.map((pane) => pane.querySelector(".rows"));
    left.style.top = right.style.top = `${scrollTop - top + first * ROW_HEIGHT}px`;
    if (this.#drawn === `${first}+${wanted}`) return;
    this.#drawn = `${first}+${wanted}`;
    const stop = Math.min(first + wanted, count);
    const indexes = Array.from({ length: stop - first }, (_, offset) => first + offset);
    const focused = left.querySelector(":focus")?.dataset.row;
    left.replaceChildren(...indexes.map((index) => this.#originalRow(index)));
    right.replaceChildren(...indexes.flatMap((index) => this.#resultRow(index, first, stop)));
    if (focused) (left.querySelector(`.skipped[data-row="${focused}"]`) ?? this.#panes[0]).focus({ preventScroll: true });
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
    titled(node, fold ? `${fold.adapter}, ${fold.kind}: ${fold.label}` : block.marker.marker);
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
