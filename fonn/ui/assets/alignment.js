// Lines up an original with its result, row by row. It holds a block per marker, and makes a row only when asked.

const HEAD = 2;
const TAIL = 1;
const OPENING = "[fonn: ";
// It joins the lines that one row of a compacted read has become.
const LINE_BREAK = " ↵ ";

export function splitLines(text) {
  const lines = text.split("\n");
  if (!lines.at(-1)) lines.pop();
  return lines;
}

// The index of the last item whose `key` is at most `value`, or -1.
export function lastAtMost(items, key, value) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle][key] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

// A block has `length` lines of the original from `line`, and `shown` lines of the result from `resultIndex`.
// Each line of either text is in exactly one block. A `marker` may hide no line, and may have no text.
export class Alignment {
  blocks = [];
  rowCount = 0;
  #line = 1;
  #resultIndex = 0;
  #rows;

  constructor({ original, proposed, markers, rows, is_note: isNote }) {
    this.text = original;
    this.original = splitLines(original);
    this.result = proposed === null ? this.original : splitLines(proposed);
    this.#rows = rows?.values();
    const bodyEnd = this.result.length - (proposed === null || isNote ? 0 : 1);
    let passed = 0;
    for (const marker of markers) {
      this.#keep(marker.first_line - 1 - passed, bodyEnd);
      this.#addOwnLinesOfRow();
      this.#add(marker.last_line - marker.first_line + 1, marker.marker ? 1 : 0, marker);
      passed = marker.last_line;
    }
    this.#keep(this.original.length - passed, bodyEnd);
    while (this.#resultIndex < this.result.length) this.#addOwnLine();
    this.folds = this.blocks.filter((block) => block.marker && block.length);
    this.layOut();
  }

  // `textRows` is how many rows a block's marker takes once it is wrapped.
  layOut() {
    this.rowCount = 0;
    for (const block of this.blocks) {
      block.row = this.rowCount;
      block.closed = Boolean(block.marker) && !block.open && block.length > HEAD + TAIL + 2;
      block.rows = Math.max(block.closed ? HEAD + 1 + TAIL : block.length, block.textRows ?? block.shown);
      this.rowCount += block.rows;
    }
  }

  // A row has a `line` of the original (numbered from 1), or stands for `skipped` lines, or has neither.
  row(index) {
    const block = this.blocks[lastAtMost(this.blocks, "row", index)];
    const offset = index - block.row;
    if (block.closed && offset === HEAD) return { block, offset, skipped: block.length - HEAD - TAIL };
    const into = offset + (block.closed && offset > HEAD ? block.length - HEAD - TAIL - 1 : 0);
    return into < block.length ? { block, offset, line: block.line + into } : { block, offset };
  }

  // A line's row. If the middle of a closed fold hides it, that fold is opened.
  reveal(line) {
    const block = this.blocks[lastAtMost(this.blocks, "line", line)];
    const offset = line - block.line;
    if (block.closed && offset >= block.length - TAIL) return block.row + HEAD + 1 + offset - (block.length - TAIL);
    if (block.closed && offset >= HEAD) {
      block.open = true;
      this.layOut();
    }
    return block.row + offset;
  }

  #keep(count, bodyEnd) {
    if (!this.#rows) return this.#add(count, Math.min(count, bodyEnd - this.#resultIndex));
    for (let kept = 0; kept < count; kept++) {
      const row = this.#addOwnLinesOfRow();
      const isDropped = row === "" && this.result[this.#resultIndex] !== "";
      this.#add(1, isDropped ? 0 : 1);
    }
  }

  // In a compacted read, headings may come before a row's own line. Gives the row.
  #addOwnLinesOfRow() {
    const row = this.#rows?.next().value;
    let start = 0;
    while (row?.startsWith(this.result[this.#resultIndex] + LINE_BREAK, start)) {
      start += this.result[this.#resultIndex].length + LINE_BREAK.length;
      this.#addOwnLine();
    }
    return row;
  }

  // A line that only the result has.
  #addOwnLine() {
    const text = this.result[this.#resultIndex];
    const isFooter = this.#resultIndex === this.result.length - 1;
    this.#add(0, 1, text.startsWith(OPENING) ? { marker: text, folds: [], isFooter } : null);
  }

  #add(wanted, shown, marker = null) {
    const length = Math.max(Math.min(wanted, this.original.length - this.#line + 1), 0);
    shown = Math.max(shown, 0);
    const last = this.blocks.at(-1);
    if (!marker && last && !last.marker && last.length === last.shown) {
      last.length += length;
      last.shown += shown;
    } else if (length || shown) {
      this.blocks.push({ line: this.#line, length, resultIndex: this.#resultIndex, shown, marker });
    }
    this.#line += length;
    this.#resultIndex += shown;
  }
}
