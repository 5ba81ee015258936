// Savings over time. Real savings and observe mode's proposals are bars of their own, never one sum.

import { compact, element, number } from "./dom.js";

const DAY = 86_400_000;
const FEWEST_DAYS = 14;
const MOST_COLUMNS = 62;
const MOST_LABELS = 7;
const DATE = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });
const SERIES = { filtered: "saved", observed: "only proposed" };

export function drawChart(figure, stats) {
  const series = Object.keys(SERIES).filter((name) => stats[name].outputs);
  const { columns, daysEach } = columnsOf(stats);
  const values = columns.flatMap((column) => series.map((name) => column[name]));
  const step = roundStep((Math.max(...values, 1) - Math.min(...values, 0)) / 4);
  const [low, high] = [Math.floor(Math.min(...values, 0) / step) * step, Math.ceil(Math.max(...values, 1) / step) * step];
  const place = (node, from, to) => {
    node.style.bottom = `${(100 * (Math.min(from, to) - low)) / (high - low)}%`;
    node.style.height = `${(100 * Math.abs(to - from)) / (high - low)}%`;
    return node;
  };

  const plot = element("div", "plot");
  for (let value = low; value <= high; value += step) {
    plot.append(place(element("div", value ? "gridline" : "gridline zero", element("span", "", compact(value))), value, value));
  }
  const labelEvery = Math.ceil(columns.length / MOST_LABELS);
  const nodes = columns.map((column, index) => {
    const bars = series.filter((name) => column[name]).map((name) => {
      const bar = element("div", `bar ${name}${column[name] < 0 ? " negative" : ""}`);
      return element("div", "slot", place(bar, 0, column[name]));
    });
    const node = element("div", "column", ...bars);
    const labelsAfter = (columns.length - 1 - index) / labelEvery;
    // A narrow window has room for every other date.
    if (Number.isInteger(labelsAfter)) node.append(element("span", labelsAfter % 2 ? "date wide" : "date", DATE.format(column.start)));
    return node;
  });
  plot.append(...nodes);

  const readout = Object.assign(element("span", "readout muted"), { role: "status" });
  const describe = (column) => {
    const dates = DATE.formatRange(column.start, column.start + (daysEach - 1) * DAY);
    return `${dates}: ${series.map((name) => `${number(column[name])} ${SERIES[name]}`).join(", ")}`;
  };
  letChoose(plot, nodes, (index) => (readout.textContent = describe(columns[index])));
  const title = element("b", "", `Characters saved per ${daysEach === 1 ? "day" : `${daysEach} days`}`);
  const keys = series.map((name) => element("span", `key ${name}`, SERIES[name]));
  const hadFocus = figure.contains(document.activeElement);
  figure.replaceChildren(element("figcaption", "", title, ...keys, readout), plot);
  if (hadFocus) plot.focus({ preventScroll: true });
}

// From the oldest output up to today. Days are the browser's calendar dates, as in the list, held as midnight UTC.
function columnsOf(stats) {
  const savings = stats.timeline.map((saving) => ({ ...saving, day: dayOf(new Date(saving.time * 1000)) }));
  const days = new Set([dayOf(new Date()), ...savings.map((saving) => saving.day)]);
  const last = Math.max(...days);
  const span = Math.max((last - Math.min(...days)) / DAY + 1, FEWEST_DAYS);
  const daysEach = Math.ceil(span / MOST_COLUMNS);
  const length = Math.ceil(span / daysEach);
  const first = last - (length * daysEach - 1) * DAY;
  const columns = Array.from({ length }, (_, index) => ({ start: first + index * daysEach * DAY, filtered: 0, observed: 0 }));
  for (const { series, day, saved_characters: saved } of savings) columns[Math.floor((day - first) / DAY / daysEach)][series] += saved;
  return { columns, daysEach };
}

const dayOf = (date) => Date.UTC(date.getFullYear(), date.getMonth(), date.getDate());

function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

function letChoose(plot, nodes, onChoice) {
  let chosen = 0;
  const choose = (index) => {
    nodes[chosen].classList.remove("chosen");
    chosen = Math.min(Math.max(index, 0), nodes.length - 1);
    nodes[chosen].classList.add("chosen");
    onChoice(chosen);
  };
  Object.assign(plot, { tabIndex: 0, role: "application", ariaLabel: "Savings over time. The arrow keys choose a day." });
  plot.addEventListener("keydown", ({ key }) => choose(chosen + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)));
  nodes.forEach((node, index) => node.addEventListener("pointerenter", () => choose(index)));
  choose(nodes.length - 1);
}
