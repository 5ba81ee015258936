// Finds how many rows each marker takes. The browser wraps them, all in one go.

import { element } from "./dom.js";
import { ROW_HEIGHT } from "./drawing.js";
import { row } from "./row.js";

// Generous sizes in pixels, to tell the markers that cannot need a second row.
const [WIDEST_CHARACTER, WIDEST_MARGINS] = [8, 100];

export function wrapMarkers(alignment, pane) {
  const { blocks, result } = alignment;
  const columns = (pane.clientWidth - WIDEST_MARGINS) / WIDEST_CHARACTER;
  const probes = new Map();
  const holder = element("div", "rows");
  for (const block of blocks.filter(({ marker, shown }) => marker && shown)) {
    const text = result[block.resultIndex];
    block.textRows = 1;
    if (text.length > columns || /[^ -~]/.test(text)) probes.set(block, holder.appendChild(row("marker remark", "", text)));
  }
  pane.firstChild.append(holder);
  for (const [block, probe] of probes) block.textRows = Math.round(probe.offsetHeight / ROW_HEIGHT);
  holder.remove();
  alignment.layOut();
}
