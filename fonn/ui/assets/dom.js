// Everything reaches the page as a text node, with its control characters spelled out.
// The server's policy makes the browser refuse markup from strings.

import { spelled } from "./controls.js";
import { clickEnded } from "./pointer.js";

const LONGEST_TOOLTIP = 2_000;

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  fill(node, ...children);
  return node;
}

export function fill(node, ...children) {
  node.replaceChildren(...children.map((child) => (typeof child === "string" ? spelled(child) : child)));
}

export const titled = (node, tooltip) => Object.assign(node, { title: spelled(clipped(tooltip, LONGEST_TOOLTIP)) });

export const number = (value) => value.toLocaleString("en-US").replace("-", "−");
export const compact = (value) => value.toLocaleString("en-US", { notation: "compact" }).replace("-", "−");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const clipped = (text, longest) => (text.length > longest ? `${text.slice(0, longest)}…` : text);
export const isEditable = (node) => node.matches?.(":read-write") ?? false;
export const isAllSelected = (field) => field.selectionEnd - field.selectionStart === field.value.length;

// Finds a search's text in any letter case and across colour codes, as the server does. It captures the match.
export function patternOf(search) {
  const characters = [...search].map((character) => character.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&"));
  return new RegExp(`(${characters.join("(?:\\x1b\\[[0-9;]*[mK])*")})`, "giu");
}

// Nothing short of everything reads as 100%.
export function percent(part, whole) {
  return whole ? `${number(Math.min(Math.round((100 * part) / whole) || 0, part < whole ? 99 : 100))}%` : "–";
}

export function debounced(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      await clickEnded();
      action();
    }, milliseconds);
  };
}
