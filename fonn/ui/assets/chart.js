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
    const hasLabel = (columns.length - 1 - index) % labelEvery === 0;
    return element("div", "column", ...bars, hasLabel ? element("span", "date", DATE.format(column.start)) : "");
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
  figure.replaceChildren(element("figcaption", "", title, ...keys, readout), plot);
}

// From the oldest output up to today. Days are calendar dates, held as midnight UTC.
function columnsOf(stats) {
  const now = new Date();
  const days = Object.keys(SERIES).flatMap((name) =>
    stats[name].by_day.map(({ day, saved_characters }) => ({ name, time: Date.parse(day), saved: saved_characters })),
  );
  const times = days.map((day) => day.time);
  const last = Math.max(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate()), ...times);
  const span = Math.max((last - Math.min(...times)) / DAY + 1, FEWEST_DAYS);
  const daysEach = Math.ceil(span / MOST_COLUMNS);
  const length = Math.ceil(span / daysEach);
  const first = last - (length * daysEach - 1) * DAY;
  const columns = Array.from({ length }, (_, index) => ({ start: first + index * daysEach * DAY, filtered: 0, observed: 0 }));
  for (const { name, time, saved } of days) columns[Math.floor((time - first) / DAY / daysEach)][name] += saved;
  return { columns, daysEach };
}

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
