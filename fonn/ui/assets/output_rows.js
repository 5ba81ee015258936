// The rows of History's list.

import { addressOf } from "./address.js";
import { clipped, element, number, patternOf, titled } from "./dom.js";

const TIME = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
const LONGEST_COMMAND = 300;
// Few enough for a match to be in view on a phone.
const BEFORE_A_MATCH = 16;

// A row that has not changed stays in place, so a refresh moves neither the focus nor the window.
export function drawRows(body, outputs, search) {
  const keys = outputs.map((output) => `${output.id} ${output.fetches} ${search}`);
  const wanted = new Set(keys);
  for (const row of [...body.children]) if (!wanted.has(row.dataset.key)) row.remove();
  outputs.forEach((output, index) => {
    const present = body.children[index];
    if (present?.dataset.key === keys[index]) return;
    const row = outputRow(output, search);
    Object.assign(row.dataset, { key: keys[index], id: output.id, created: output.created });
    body.insertBefore(row, present ?? null);
  });
}

function outputRow(output, search) {
  const [match] = output.matches;
  const link = titled(element("a", "", clipped(output.command, LONGEST_COMMAND) || "(no command)"), output.command);
  link.href = addressOf(match ? `history/${output.id}/${match.line}` : `history/${output.id}`, { search: search || null });
  const command = element("td", "command", element("div", "", link, ...badges(output)));
  if (match) command.append(element("p", "match muted", `${match.line}: `, ...highlighted(match.text, search)));
  return element(
    "tr",
    "",
    command,
    element("td", "muted", TIME.format(output.created * 1000)),
    element("td", "muted wide", output.agent || "–"),
    element("td", "muted wide", output.adapters[0] ?? "–"),
    element("td", "figure wide", number(output.native_size)),
    element("td", "figure wide", number(output.proposed_size)),
    element("td", `figure ${styleOfSaving(output)}`, output.is_note ? "–" : number(output.saved_characters)),
  );
}

function badges({ adapters, exit_code, fetches, is_note, mode, whole }) {
  return [
    exit_code && element("span", "badge failed", `exit ${exit_code}`),
    is_note && element("span", "badge", "note added"),
    adapters.includes("budget") && element("span", "badge cut", "cut to fit"),
    !whole && element("span", "badge cut", is_note ? "only a part" : "cut by the agent"),
    mode === "observe" && element("span", "badge", "observed"),
    fetches && element("span", "badge", `fetched ${fetches}×`),
  ].filter(Boolean);
}

function styleOfSaving({ is_note, mode, saved_characters: saved }) {
  if (is_note || mode === "observe") return "muted";
  return saved < 0 ? "loss" : "gain";
}

function highlighted(text, search) {
  const pieces = text.split(patternOf(search));
  if (pieces.length > 1 && pieces[0].length > BEFORE_A_MATCH) pieces[0] = `…${pieces[0].slice(-BEFORE_A_MATCH)}`;
  return pieces.map((piece, at) => (at % 2 ? element("mark", "", piece) : piece));
}
