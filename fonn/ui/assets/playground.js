// Trying the pipeline on a sample, an archived output or the user's own text.

import { addressOf, keepAddress } from "./address.js";
import { Requests, oneAtATime } from "./api.js";
import { byId, counted, debounced, element, isEditable, number } from "./dom.js";
import { Explanation } from "./explanation.js";
import { clearProblem, showProblem } from "./messages.js";

// A text box freezes the page on megabytes, and turns carriage returns into newlines. So the text is kept beside it.
const LONGEST_EDITABLE = 100_000;
// The form's fields, named as in the address and the request. The first three describe the text.
const ABOUT_THE_TEXT = ["command", "exit_code", "budget"];
const CHOICES = ["mode", "level", "reads"];
const OWN_TEXT = { address: { text: "own" } };

export class Playground {
  #form = byId("form");
  #box = byId("text");
  #view = new Explanation(byId("tried"), (top) => this.#noteTop(top));
  #runs = new Requests(byId("tried"), () => this.#view.clear());
  #loads = new Requests(this.#form);
  #run = oneAtATime(() => this.#runOnce());
  #isOpen = false;
  #text = "";
  // Where the text is from: its `address`, and the fields' values that come with it.
  #source = OWN_TEXT;
  // The line at the top of the panes.
  #top = null;
  #valuesWhenLeft = new URLSearchParams();

  constructor(start) {
    this.samples = start.samples.map((sample) => ({ ...sample, address: { sample: sample.name } }));
    this.usual = { mode: "filter", level: start.level, reads: start.reads };
    this.maxInput = start.max_input;
    this.#fill(this.usual);
    byId("samples").append(...this.samples.map((sample) => this.#sampleButton(sample)));
    this.#listen();
  }

  get watched() {
    return this.#source.address.entry && { id: this.#source.address.entry };
  }

  async open(given) {
    this.#isOpen = true;
    const values = String(given) ? given : this.#valuesWhenLeft;
    if (values.has("text")) {
      this.#hold(this.#source === OWN_TEXT ? this.#text : "", OWN_TEXT);
      this.#describe(OWN_TEXT);
    } else if (values.has("entry")) {
      if (!(await this.#loadEntry(values.get("entry")))) return;
    } else {
      const sample = this.samples.find(({ name }) => name === values.get("sample")) ?? this.samples[0];
      if (!(await this.#loadSample(sample))) return;
    }
    this.#fill(Object.fromEntries(values));
    this.#top = Number(values.get("top")) || null;
    this.#run();
  }

  update({ gone }) {
    if (!gone) return;
    this.#dropEntry();
    this.#run();
    this.#loads.fail(gone);
  }

  close() {
    this.#isOpen = false;
    this.#loads.cancel();
    this.#runs.cancel();
    this.#view.clear();
    if (this.#text || this.#source !== OWN_TEXT) this.#valuesWhenLeft = new URLSearchParams(this.#address.split("?")[1]);
    if (this.watched) this.#dropEntry();
  }

  async read(file) {
    if (file.size > this.maxInput) {
      showProblem("file", `${file.name} is over the limit of ${number(this.maxInput)} bytes, so fonn would leave it alone.`);
      return;
    }
    try {
      const bytes = new Uint8Array(await file.arrayBuffer());
      const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()] ?? "utf-8";
      this.#replace(new TextDecoder(encoding).decode(bytes));
    } catch {
      showProblem("file", `${file.name} cannot be read. If it is a folder, choose a file in it.`);
    }
  }

  // A command that came with the text stays out of it: an archived one may hold a secret.
  get #address() {
    const values = { ...this.#source.address };
    for (const name of ABOUT_THE_TEXT) {
      if (this.#value(name) !== asTyped(this.#source[name])) values[name] = this.#value(name);
    }
    for (const name of CHOICES) values[name] = this.#value(name);
    return addressOf("playground", { ...values, top: this.#top });
  }

  #value(name) {
    return this.#form.elements[name].value;
  }

  #fill(values) {
    for (const name of [...ABOUT_THE_TEXT, ...CHOICES]) {
      if (values[name] !== undefined) this.#form.elements[name].value = asTyped(values[name]);
    }
  }

  #describe(source) {
    this.#fill({ command: "", exit_code: "", budget: "", ...source });
  }

  #noteTop(top) {
    this.#top = top;
    keepAddress(this.#address);
  }

  #sampleButton(sample) {
    const button = element("button", "chip", sample.title);
    Object.assign(button, { type: "button", value: sample.name, ariaPressed: "false" });
    button.addEventListener("click", async () => (await this.#loadSample(sample)) && this.#run());
    return button;
  }

  #listen() {
    const runSoon = debounced(() => this.#run(), 250);
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("input", ({ target }) => {
      if (target.type === "file") return;
      if (target === this.#box) this.#edited();
      this.#top = null;
      if (target.type === "radio") this.#run();
      else runSoon();
    });
    document.addEventListener("paste", (event) => this.#paste(event));
    byId("open").addEventListener("click", () => byId("file").click());
    byId("file").addEventListener("change", ({ target }) => {
      if (target.files.length) this.read(target.files[0]);
      target.value = "";
    });
    byId("own").addEventListener("click", () => {
      this.#replace("");
      this.#box.focus();
    });
  }

  #paste(event) {
    const pasted = event.clipboardData.getData("text/plain");
    if (!this.#isOpen || !pasted) return;
    if (event.target !== this.#box) {
      if (!isEditable(event.target)) this.#replace(pasted);
      return;
    }
    const { selectionStart, selectionEnd, value } = this.#box;
    const replacesAll = selectionEnd - selectionStart === value.length;
    if (!replacesAll && pasted.length <= LONGEST_EDITABLE) return;
    event.preventDefault();
    this.#replace(value.slice(0, selectionStart) + pasted + value.slice(selectionEnd));
  }

  async #loadSample(sample) {
    const reply = await this.#loads.send(`samples/${sample.name}`);
    if (!reply) return false;
    this.#undoChoicesOfSource();
    this.#hold(reply.text, sample);
    this.#describe(sample);
    return true;
  }

  async #loadEntry(id) {
    this.#dropEntry();
    const entry = await this.#loads.send(`outputs/${encodeURIComponent(id)}`);
    if (!entry) return false;
    const { command, exit_code, budget, mode, level, folder } = entry;
    const reads = entry.adapters.includes("compact") ? "compact" : "exact";
    this.#hold(entry.original, { address: { entry: id }, command, exit_code, budget, mode, level, reads, folder });
    this.#describe(this.#source);
    return true;
  }

  #dropEntry() {
    this.#hold("", OWN_TEXT);
    this.#describe(OWN_TEXT);
  }

  // A level that was set for one sample's sake should not outlast it.
  #undoChoicesOfSource() {
    for (const name of CHOICES) {
      if (this.#value(name) === this.#source[name]) this.#fill({ [name]: this.usual[name] });
    }
  }

  // The command of a sample or an entry says nothing about the text that takes its place.
  #replace(text) {
    if (this.#source !== OWN_TEXT && this.#value("command") === asTyped(this.#source.command)) {
      this.#fill({ command: "", exit_code: "" });
    }
    this.#undoChoicesOfSource();
    this.#hold(text, OWN_TEXT);
    this.#run();
  }

  #edited() {
    this.#take(this.#box.value, OWN_TEXT);
  }

  #hold(text, source) {
    const isTooLong = text.length > LONGEST_EDITABLE;
    this.#take(text, source);
    this.#box.value = isTooLong ? "" : text;
    // Otherwise one key, such as `n` for the next fold, would take the place of the whole text.
    this.#box.readOnly = isTooLong;
    this.#box.scrollTo(0, 0);
    this.#box.placeholder = isTooLong
      ? `${counted(text.length, "character")}, too long to edit here. Paste or drop another output to replace it.`
      : "Paste a command's output here";
  }

  #take(text, source) {
    this.#loads.cancel();
    clearProblem("file");
    clearProblem(this.#loads);
    [this.#text, this.#source, this.#top] = [text, source, null];
    for (const chip of byId("samples").children) chip.ariaPressed = String(chip.value === source.name);
  }

  async #runOnce() {
    if (!this.#isOpen) return;
    keepAddress(this.#address);
    byId("no-text").hidden = Boolean(this.#text);
    if (!this.#text) {
      clearProblem(this.#runs);
      this.#view.clear();
      return;
    }
    const fields = Object.fromEntries([...ABOUT_THE_TEXT, ...CHOICES].map((name) => [name, this.#value(name)]));
    const explanation = await this.#runs.send("try", { ...fields, text: this.#text, folder: this.#source.folder });
    if (explanation) this.#view.show(explanation, { top: this.#top });
  }
}

// A field of one line would drop a command's line breaks, so the command's is a text area, which keeps `\n` alone.
const asTyped = (value) => String(value ?? "").replace(/\r\n?/g, "\n");
