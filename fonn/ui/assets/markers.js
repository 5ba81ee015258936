// What a marker is, for its colour and its caption.

import { lastAtMost } from "./alignment.js";

const OF_A_GROUP = /^\[fonn: (?:also in )?(?:\w+ )?group\b/;
const HEAD_OF_A_GROUP = /^\[fonn: ((?:\w+ )?group \d+ of \d+|this group)( .*)\]$/s;

export const foldAt = ({ folds }, line) => folds[Math.max(lastAtMost(folds, "first_line", line), 0)];

export function kindOf(marker, line) {
  if (marker.cut) return "cut";
  if (marker.folds.length) return foldAt(marker, line).kind;
  if (!marker.marker) return "untold";
  if (marker.isFooter) return "footer";
  if (marker.last_line >= marker.first_line) return "noise";
  return OF_A_GROUP.test(marker.marker) ? "group" : "remark";
}

export function kindsIn(markers) {
  const kinds = markers.flatMap((marker) => (marker.folds.length ? marker.folds.map((fold) => fold.kind) : kindOf(marker)));
  return new Set(kinds.filter((kind) => kind !== "remark"));
}

export function captionOf({ cut, folds, marker }) {
  if (!marker) return "not in the note";
  if (!folds.length) return cut ? "↳ cut to fit the budget" : "";
  return `↳ folded by ${[...new Set(folds.map((fold) => `${fold.adapter} (${fold.kind})`))].join(", ")}`;
}

// Each group's `title` and the `rest` of its head, with its `block`.
export function groupsIn(blocks) {
  return blocks.flatMap((block) => {
    const [, title, rest] = block.marker?.marker.match(HEAD_OF_A_GROUP) ?? [];
    return title ? [{ title, rest, block }] : [];
  });
}
