// The archive: totals, the chart, and the list of outputs with its search.
//
// The list is always asked for whole, down to its last row's time, so outputs that come and go push no row out.

import { addressOf, keepAddress } from "./address.js";
import { Requests, oneAtATime } from "./api.js";
import { drawChart } from "./chart.js";
import { keepSigned, withSigns, withoutSigns } from "./controls.js";
import { byId, counted, debounced } from "./dom.js";
import { showNotice } from "./messages.js";
import { drawRows } from "./output_rows.js";
import { remove } from "./removal.js";
import { drawLeftAlone, drawTiles } from "./totals.js";

export class History {
  #stats = new Requests(byId("tiles"));
  #lists = new Requests(byId("outputs"));
  #matches = new Requests(byId("remove-found"));
  #rows = byId("outputs").tBodies[0];
  #refresh = oneAtATime((state) => this.#refreshOnce(state));
  #list = oneAtATime(() => this.#listOnce());
  #isOpen = false;
  // The states that were last drawn. A search is slow, so a change in the counts alone does not repeat it.
  #totalsStamp = null;
  #listStamp = null;
  #search = "";
  // The list holds every output down to this time.
  #past = null;
  #wantsOlder = false;
  // The time of the output at the top of the window.
  #at = null;
  // What to do once, when the next list has been drawn.
  #afterListing = null;
  #openedId = null;

  constructor() {
    const searchSoon = debounced(() => this.#searchFor(typedSearch()), 300);
    keepSigned(byId("search"));
    byId("search").addEventListener("input", () => {
      this.#matches.cancel();
      if (!typedSearch()) byId("remove-found").hidden = true;
      searchSoon();
    });
    byId("search-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#searchFor(typedSearch());
    });
    byId("more").addEventListener("click", () => this.#showOlder());
    byId("remove-found").addEventListener("click", () => this.#removeFound());
    this.#rows.addEventListener("click", ({ target }) => {
      const link = target.closest("tr").querySelector("a");
      this.#notePosition();
      if (target !== link && getSelection().isCollapsed) location.hash = link.hash;
    });
    addEventListener("scroll", debounced(() => this.#notePosition(), 200));
  }

  get watched() {
    return {};
  }

  get address() {
    return addressOf("history", { search: this.#search || null, past: this.#past, at: this.#at });
  }

  // Where Back leads from an entry: the list as it was left or, after a reload, the search that found the entry.
  addressAfter(id, search) {
    this.#openedId = id;
    if ((search ?? "") !== this.#search) [this.#search, this.#past, this.#at] = [search ?? "", null, null];
    return this.address;
  }

  // The first `update` draws it.
  open(values) {
    this.#isOpen = true;
    byId("reading").hidden = false;
    byId("search").value = withSigns(values.get("search") ?? "");
    this.#search = typedSearch();
    this.#wantsOlder = false;
    this.#past = Number(values.get("past")) || null;
    this.#at = Number(values.get("at")) || null;
    this.#afterListing = () => this.#restorePosition();
  }

  update(state) {
    this.#refresh(state);
  }

  // Nothing is kept to show on the way back: it may have been forgotten by then.
  close() {
    this.#isOpen = false;
    this.#totalsStamp = this.#listStamp = null;
    for (const requests of [this.#stats, this.#lists, this.#matches]) requests.cancel();
    this.#rows.replaceChildren();
    byId("found").textContent = "";
    for (const id of ["tiles", "no-history", "left-alone", "archive", "more", "remove-found"]) byId(id).hidden = true;
  }

  async #refreshOnce({ stamp, counts }) {
    const totalsStamp = `${stamp} ${counts} ${new Date().toDateString()}`;
    if (this.#isOpen && totalsStamp !== this.#totalsStamp) await this.#drawTotals(totalsStamp);
    if (!this.#isOpen || !this.#totalsStamp || stamp === this.#listStamp) return;
    this.#listStamp = stamp;
    await this.#list();
  }

  async #drawTotals(stamp) {
    const stats = await this.#stats.send("stats");
    if (!stats) return;
    this.#totalsStamp = stamp;
    byId("reading").hidden = true;
    const isEmpty = !stats.filtered.outputs && !stats.observed.outputs && !stats.notes.filtered.notes && !stats.notes.observed.notes;
    byId("no-history").hidden = !isEmpty;
    byId("not-running").hidden = Boolean(stats.left_alone.outputs);
    byId("archive").hidden = isEmpty;
    drawTiles(stats);
    drawLeftAlone(stats);
    drawChart(byId("chart"), stats);
  }

  async #listOnce() {
    if (!this.#isOpen) return;
    const [search, older] = [this.#search, this.#wantsOlder];
    const query = new URLSearchParams({ search, past: this.#past ?? "", older: older ? "yes" : "" });
    const reply = await this.#lists.send(`outputs?${query}`);
    // Without a reply the rows may be stale, so the next look at the archive tries again.
    if (!reply) this.#listStamp = null;
    if (!reply || search !== this.#search || older !== this.#wantsOlder) return;
    [this.#past, this.#wantsOlder] = [reply.outputs.at(-1)?.created ?? null, false];
    drawRows(this.#rows, reply.outputs, search);
    const count = reply.outputs.length;
    byId("more").hidden = !reply.more;
    byId("outputs").hidden = !count;
    byId("remove-found").hidden = !count || !search || !typedSearch();
    byId("found").textContent = howMany(count, reply.more);
    this.#afterListing?.();
    this.#afterListing = null;
    keepAddress(this.address);
  }

  #searchFor(search) {
    if (!this.#isOpen) return;
    if (search !== this.#search) {
      [this.#search, this.#past, this.#at, this.#wantsOlder] = [search, null, null, false];
      byId("more").hidden = true;
    }
    keepAddress(this.address);
    this.#list();
  }

  #showOlder() {
    const past = this.#past;
    this.#wantsOlder = true;
    this.#afterListing = () => this.#rowWhere(({ created }) => Number(created) < past)?.querySelector("a").focus();
    this.#list();
  }

  // The list may still be that of an earlier search, so the question is about what the box holds.
  async #removeFound() {
    const search = typedSearch();
    const matches = `matches?${new URLSearchParams({ search })}`;
    this.#searchFor(search);
    const found = await this.#matches.send(matches);
    if (!found?.outputs.length) return;
    const notice = await remove(found.outputs, `Remove the ${counted(found.outputs.length, "output")} found for “${search}”?`);
    if (!notice) return;
    showNotice(notice);
    const left = await this.#matches.send(matches);
    if (left?.outputs.length) {
      showNotice(`${notice} ${counted(left.outputs.length, "more output")} arrived with a match since the question, and stayed.`);
    } else if (left && this.#isOpen && typedSearch() === search) {
      byId("search").value = "";
      this.#rows.replaceChildren();
      this.#searchFor("");
      showNotice(`${notice} The search was cleared, since it may be the secret itself.`);
    }
    if (!this.#isOpen) return;
    this.#list();
    this.#drawTotals("after a removal");
  }

  #notePosition() {
    if (!this.#isOpen || this.#afterListing) return;
    const isInList = this.#rows.getBoundingClientRect().top < 0;
    const top = [...this.#rows.children].find((row) => row.getBoundingClientRect().bottom > 1);
    this.#at = isInList && top ? Number(top.dataset.created) : null;
    keepAddress(this.address);
  }

  #restorePosition() {
    if (this.#at) this.#rowWhere(({ created }) => Number(created) <= this.#at)?.scrollIntoView();
    this.#rowWhere(({ id }) => id === this.#openedId)?.querySelector("a").focus();
    this.#openedId = null;
  }

  #rowWhere(condition) {
    return [...this.#rows.children].find((row) => condition(row.dataset));
  }
}

const typedSearch = () => withoutSigns(byId("search").value).trim();

function howMany(count, more) {
  if (!count) return "No output matches";
  return more ? `The newest ${counted(count, "output")}` : counted(count, "output");
}
