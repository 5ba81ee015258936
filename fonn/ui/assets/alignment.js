// Lines up an original with its result, row by row. It holds a block per marker, and makes a row only when asked.

const HEAD = 2;
const TAIL = 1;

function splitLines(text) {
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

// A marker may only say something of the lines near it.
export const hidesLines = (marker) => marker.last_line >= marker.first_line;

export class Alignment {
  blocks = [];
  rowCount = 0;

  constructor({ original, proposed, markers, rows, is_note: isNote }) {
    this.original = splitLines(original);
    this.result = proposed === null ? this.original : splitLines(proposed);
    // A compacted read has headings among its lines, so it comes as a row for each of the original's.
    this.resultLength = this.result.length;
    if (rows) this.result = [...rows, this.result.at(-1)];
    this.isNote = isNote;
    let [line, resultIndex] = [1, 0];
    const add = (length, resultLength, more) => {
      if (length || resultLength) this.blocks.push({ line, resultIndex, length, ...more });
      line += length;
      resultIndex += resultLength;
    };
    for (const marker of markers) {
      add(marker.first_line - line, marker.first_line - line);
      if (hidesLines(marker)) add(marker.last_line - line + 1, 1, { marker, open: false });
      else add(0, 1, { added: "remark" });
    }
    // A note does not follow the original line by line, so the two only stand side by side.
    const rest = isNote ? Math.max(this.original.length, this.result.length) : this.original.length - line + 1;
    add(rest, rest);
    if (proposed !== null && !isNote) add(0, 1, { added: "footer" });
    this.layOut();
  }

  layOut() {
    this.rowCount = 0;
    for (const block of this.blocks) {
      block.row = this.rowCount;
      block.closed = Boolean(block.marker) && !block.open && block.length > HEAD + TAIL + 2;
      this.rowCount += block.closed ? HEAD + 1 + TAIL : block.length || 1;
    }
  }

  // A row has `line` (numbered from 1) unless fonn only added it, or it stands for `skipped` lines.
  row(index) {
    const block = this.blocks[lastAtMost(this.blocks, "row", index)];
    const offset = index - block.row;
    if (block.added) return { block, offset };
    if (block.closed && offset === HEAD) return { block, offset, skipped: block.length - HEAD - TAIL };
    const passed = block.closed && offset > HEAD ? block.length - HEAD - TAIL - 1 : 0;
    return { block, offset, line: block.line + offset + passed };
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
}
