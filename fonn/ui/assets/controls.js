// Control characters are shown, and never obeyed: one such as U+202E would turn the text after it around.

// It captures the match.
export const CONTROL = /(\x1b\[[0-9;:?]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069])/g;

// A field's value must keep its length, so there one rare sign stands for each control that the field would obey.
const OBEYED = "\r\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069";
const SIGNS = "␍⤚⤙⤫⤜⤛⤞⤝⤮⤬";

function spelling(control) {
  const named = { "\x1b": "\\e", "\r": "\\r", "\b": "\\b" }[control[0]];
  return (named ?? `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`) + control.slice(1);
}

const translated = (text, from, to) => text.replace(new RegExp(`[${from}]`, "g"), (found) => to[from.indexOf(found)]);

export const spelled = (text) => text.replace(CONTROL, spelling);
export const withSigns = (text) => translated(text, OBEYED, SIGNS);
export const withoutSigns = (text) => translated(text, SIGNS, OBEYED);

// What is pasted into the field gets its signs too.
export function keepSigned(field) {
  field.addEventListener("input", () => {
    const shown = withSigns(field.value);
    if (shown !== field.value) field.setRangeText(shown.slice(0, field.selectionEnd), 0, field.selectionEnd, "end");
  });
}
