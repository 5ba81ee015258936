// One row of a pane, with its control characters spelled out.

import { CONTROL, spelled } from "./controls.js";
import { counted, element } from "./dom.js";

const LONGEST_LINE = 4_000;
const MOST_CONTROLS = 60;

// The matches of `pattern` are marked. A line that is too long to draw is drawn around its `chosen` one, counted from 0.
export function row(style, line = "", text = "", pattern = null, chosen = null) {
  const match = pattern && chosen !== null ? text.matchAll(pattern).drop(chosen).next().value : null;
  const isFarAlong = match && match.index + match[0].length > LONGEST_LINE;
  const start = isFarAlong ? Math.max(match.index - LONGEST_LINE / 2, 0) : 0;
  const stop = start + LONGEST_LINE;
  const node = element("div", `row ${style}`);
  if (start) node.append(control(`${counted(start, "character")} ⋯ `));
  const drawn = text.slice(start, stop);
  let position = start;
  for (const [at, piece] of (pattern ? drawn.split(pattern) : [drawn]).entries()) {
    const isChosen = match && position <= match.index && match.index < position + piece.length;
    if (at % 2) node.append(element("mark", isChosen ? "chosen" : "", ...spelledOut(piece)));
    else node.append(...spelledOut(piece));
    position += piece.length;
  }
  if (text.length > stop) node.append(control(` ⋯ ${counted(text.length - stop, "more character")}`));
  node.dataset.line = line;
  return node;
}

const control = (text) => element("span", "control", text);

function spelledOut(text) {
  const pieces = text.split(CONTROL);
  const nodes = pieces.slice(0, 2 * MOST_CONTROLS).map((piece, at) => (at % 2 ? control(piece) : piece));
  return [...nodes, spelled(pieces.slice(2 * MOST_CONTROLS).join(""))];
}
