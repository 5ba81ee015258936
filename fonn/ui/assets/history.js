// The archive: totals, the chart, and the list of outputs with its search.

import { Requests, oneAtATime, showProblem } from "./api.js";
import { drawChart } from "./chart.js";
import { byId, counted, debounced, element, number, percent } from "./dom.js";

const TIME = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

export class History {
  #stats = new Requests(byId("tiles"));
  #lists = new Requests(byId("outputs"));
  #rows = byId("outputs").tBodies[0];
  #list = oneAtATime((search, offset) => this.#listOnce(search, offset));
  #listed = "";
  #opened = null;

  constructor() {
    byId("search").addEventListener("input", debounced(() => this.#list(byId("search").value, 0), 300));
    byId("search-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#list(byId("search").value, 0);
    });
    byId("more").addEventListener("click", () => this.#list(this.#listed, this.#rows.children.length));
    this.#rows.addEventListener("click", ({ target }) => {
      this.#opened = target.closest("tr").querySelector("a");
      if (target !== this.#opened && getSelection().isCollapsed) location.hash = this.#opened.hash;
    });
  }

  // On the way back from an output, the list is as it was left.
  async open(cameBack) {
    if (cameBack && this.#opened?.isConnected) {
      this.#opened.focus();
      return;
    }
    const stats = await this.#stats.send("stats");
    if (!stats) return;
    const isEmpty = !stats.filtered.outputs && !stats.observed.outputs;
    byId("no-history").hidden = !isEmpty;
    byId("archive").hidden = isEmpty;
    if (isEmpty) return;
    byId("tiles").replaceChildren(...tiles(stats));
    drawChart(byId("chart"), stats);
    this.#list(byId("search").value, 0);
  }

  async #listOnce(search, offset) {
    // A second click on "older" was made for a list that has since changed.
    if (offset && (offset !== this.#rows.children.length || search !== this.#listed)) return;
    showProblem("");
    const reply = await this.#lists.send(`outputs?${new URLSearchParams({ search, offset })}`);
    if (!reply) return;
    const rows = reply.outputs.map((output) => outputRow(output, search));
    if (offset) this.#rows.append(...rows);
    else this.#rows.replaceChildren(...rows);
    if (offset) rows[0]?.querySelector("a").focus();
    const count = this.#rows.children.length;
    this.#listed = search;
    byId("more").hidden = !reply.more;
    byId("outputs").hidden = !count;
    byId("found").textContent = count ? `${reply.more ? "The newest " : ""}${counted(count, "output")}` : "No output matches";
  }
}

function tiles({ filtered, observed }) {
  const tile = (title, figure, remark) =>
    element("div", "card", element("dt", "label", title), element("dd", "big", figure), element("dd", "muted", remark));
  const share = percent(filtered.saved_characters, filtered.characters_without_fonn);
  const real = [
    tile("Characters saved", number(filtered.saved_characters), `${share} across ${counted(filtered.outputs, "output")}, after fetches`),
    tile("Tokens saved", `≈ ${number(filtered.estimated_tokens_saved)}`, "an estimate, at 4 characters each"),
    tile("Originals fetched", percent(filtered.fetched_outputs, filtered.outputs), `${counted(filtered.fetched_characters, "character")} read back`),
  ];
  const proposed = tile("Only proposed", number(observed.saved_characters), `characters in ${counted(observed.outputs, "observed output")}`);
  return [...(filtered.outputs ? real : []), ...(observed.outputs ? [proposed] : [])];
}

function outputRow(output, search) {
  const [match] = output.matches;
  const link = element("a", "", output.command.slice(0, 300) || "(no command)");
  link.href = `#history/${encodeURIComponent(output.id)}${match ? `/${match.line}` : ""}`;
  const badges = [
    output.exit_code && element("span", "badge failed", `exit ${output.exit_code}`),
    output.mode === "observe" && element("span", "badge", "observed"),
    output.fetches && element("span", "badge", `fetched ${output.fetches}×`),
  ];
  const command = element("td", "command", element("div", "", link, ...badges.filter(Boolean)));
  if (match) command.append(element("p", "match muted", `${match.line}: `, ...highlighted(match.text, search)));
  const saved = output.saved_characters;
  return element(
    "tr",
    "",
    command,
    element("td", "muted", TIME.format(output.created * 1000)),
    element("td", "muted", output.agent || "–"),
    element("td", "muted", output.adapters[0] ?? "–"),
    element("td", "figure", number(output.native_size)),
    element("td", "figure", number(output.proposed_size)),
    element("td", `figure ${output.mode === "observe" ? "muted" : saved < 0 ? "loss" : "gain"}`, number(saved)),
  );
}

function highlighted(text, search) {
  const literal = search.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return text.split(new RegExp(`(${literal})`, "i")).map((piece, at) => (at % 2 ? element("mark", "", piece) : piece));
}
