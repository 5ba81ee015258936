// The tiles, and the tables of what was left alone.

import { byId, counted, element, number, percent } from "./dom.js";

const MOST_ROWS = 8;

export function drawTiles({ filtered, observed, notes, left_alone: leftAlone }) {
  const tiles = [];
  if (filtered.outputs) {
    const share = percent(filtered.saved_characters, filtered.characters_without_fonn);
    const fetched = percent(filtered.fetched_outputs, filtered.outputs);
    tiles.push(
      tile("Characters saved", number(filtered.saved_characters), `${share} across ${counted(filtered.outputs, "output")}, after fetches`),
      tile("Tokens saved", `≈ ${number(filtered.estimated_tokens_saved)}`, "an estimate, at 4 characters each"),
      tile("Originals fetched", fetched, `${counted(filtered.fetched_characters, "character")} read back`),
    );
  }
  if (observed.outputs) {
    tiles.push(tile("Only proposed", number(observed.saved_characters), `characters in ${counted(observed.outputs, "observed output")}`));
  }
  for (const [title, added] of [["Added in notes", notes.filtered], ["Notes only proposed", notes.observed]]) {
    if (added.notes) tiles.push(tile(title, number(added.added_characters), `characters in ${counted(added.notes, "note")}`));
  }
  if (leftAlone.outputs) {
    tiles.push(tile("Left alone", number(leftAlone.characters), `characters in ${counted(leftAlone.outputs, "long output")}`));
  }
  byId("tiles").replaceChildren(...tiles);
  byId("tiles").hidden = !tiles.length;
}

function tile(title, figure, remark) {
  return element("div", "card", element("dt", "label", title), element("dd", "big", figure), element("dd", "muted", remark));
}

export function drawLeftAlone({ left_alone: leftAlone }) {
  byId("left-alone").hidden = !leftAlone.outputs;
  byId("by-reason").replaceChildren(...costRows(leftAlone.by_reason, "reason"));
  byId("by-program").replaceChildren(...costRows(leftAlone.by_program, "program"));
}

function costRows(costs, key) {
  const row = (name, { outputs, characters }) =>
    element("tr", "", element("td", "", name), element("td", "figure", number(outputs)), element("td", "figure", number(characters)));
  const rows = costs.slice(0, MOST_ROWS).map((cost) => row(cost[key], cost));
  const rest = costs.slice(MOST_ROWS);
  const sum = (name) => rest.reduce((total, cost) => total + cost[name], 0);
  if (rest.length) rows.push(row(`${number(rest.length)} more`, { outputs: sum("outputs"), characters: sum("characters") }));
  return rows;
}
