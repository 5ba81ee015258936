// Trying the pipeline on a sample, an archived output or the user's own text.

import { addressOf, keepAddress } from "./address.js";
import { Requests, oneAtATime } from "./api.js";
import { byId, debounced, element, number } from "./dom.js";
import { Explanation } from "./explanation.js";
import { Fields } from "./fields.js";
import { clearProblem, showProblem } from "./messages.js";
import { SetAside } from "./set_aside.js";
import { TextBox } from "./text_box.js";

const OWN_TEXT = { address: { text: "own" } };

export class Playground {
  #form = byId("form");
  #fields = new Fields(this.#form);
  #box = new TextBox(byId("text"), (isReplaced) => this.#changed(isReplaced), (next) => this.#leave(next));
  #setAside = new SetAside(byId("mine"), (text, values) => this.#bringBack(text, values));
  #view = new Explanation(byId("tried"), (top) => this.#noteTop(top));
  #runs = new Requests(byId("tried"), () => this.#view.clear());
  #loads = new Requests(this.#form);
  #run = oneAtATime(() => this.#runOnce());
  #runSoon = debounced(() => this.#run(), 250);
  #isOpen = false;
  // Where the text is from: its `address`, and the fields' values that come with it. An edit does not change that.
  #source = OWN_TEXT;
  // The line at the top of the panes.
  #top = null;
  #valuesWhenLeft = null;

  constructor(start) {
    this.samples = start.samples.map((sample) => ({ ...sample, address: { sample: sample.name } }));
    this.maxInput = start.max_input;
    this.#fields.choose({ level: start.level, reads: start.reads });
    this.#load("", OWN_TEXT);
    byId("samples").append(...this.samples.map((sample) => this.#sampleButton(sample)));
    this.#listen();
  }

  get watched() {
    return this.#source.address.entry && { id: this.#source.address.entry };
  }

  async open(given) {
    this.#isOpen = true;
    const values = String(given) ? given : (this.#valuesWhenLeft ?? given);
    const isStillHeld = this.#box.text && Object.entries(this.#source.address).every(([name, value]) => values.get(name) === value);
    if (!isStillHeld && !(await this.#loadNamed(values))) return;
    this.#fields.choose(Object.fromEntries(values));
    this.#top = Number(values.get("top")) || null;
    this.#run();
  }

  update({ gone }) {
    if (!gone) return;
    this.#load("", OWN_TEXT);
    this.#run();
    this.#loads.fail(gone);
  }

  // An entry is not kept: it may be forgotten while another view is open.
  close() {
    this.#isOpen = false;
    this.#loads.cancel();
    this.#runs.cancel();
    this.#view.clear();
    if (this.#box.text || this.#source !== OWN_TEXT) this.#valuesWhenLeft = new URLSearchParams(this.#address.split("?")[1]);
    if (this.watched) this.#load("", OWN_TEXT);
  }

  async read(file) {
    if (file.size > this.maxInput) {
      showProblem("file", `${file.name} is over the limit of ${number(this.maxInput)} bytes, so fonn would leave it alone.`);
      return;
    }
    try {
      const bytes = new Uint8Array(await file.arrayBuffer());
      const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()] ?? "utf-8";
      this.#box.receive(new TextDecoder(encoding).decode(bytes));
    } catch {
      showProblem("file", `${file.name} cannot be read. If it is a folder, choose a file in it.`);
    }
  }

  get #address() {
    return addressOf("playground", { ...this.#source.address, ...this.#fields.chosen, top: this.#top });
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
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("input", ({ target }) => {
      if (!target.name) return;
      this.#top = null;
      if (target.type === "radio") this.#run();
      else this.#runSoon();
    });
    document.addEventListener("paste", (event) => this.#isOpen && this.#box.paste(event));
    byId("open").addEventListener("click", () => byId("file").click());
    byId("file").addEventListener("change", ({ target }) => {
      if (target.files.length) this.read(target.files[0]);
      target.value = "";
    });
    byId("own").addEventListener("click", () => {
      this.#load("", OWN_TEXT);
      this.#run();
      byId("text").focus();
    });
  }

  // An entry is not set aside even if it was edited: it may be forgotten.
  #leave(next) {
    const { text, isEdited } = this.#box;
    if (text && (this.#source === OWN_TEXT || (isEdited && !this.watched))) this.#setAside.add(text, this.#fields.values);
    this.#setAside.remove(next);
  }

  #bringBack(text, values) {
    this.#load(text, OWN_TEXT);
    this.#fields.choose(values);
    this.#run();
  }

  async #loadNamed(values) {
    if (values.has("entry")) return this.#loadEntry(values.get("entry"));
    if (!values.has("text")) return this.#loadSample(this.samples.find(({ name }) => name === values.get("sample")) ?? this.samples[0]);
    this.#load("", OWN_TEXT);
    return true;
  }

  async #loadSample(sample) {
    const reply = await this.#loads.send(`samples/${sample.name}`);
    if (reply) this.#load(reply.text, sample);
    return Boolean(reply);
  }

  async #loadEntry(id) {
    this.#load("", OWN_TEXT);
    const entry = await this.#loads.send(`outputs/${encodeURIComponent(id)}`);
    if (!entry) return false;
    const { command, exit_code, budget, mode, level, folder, unpiped } = entry;
    const reads = entry.adapters.includes("compact") ? "compact" : "exact";
    this.#load(entry.original, { address: { entry: id }, command, exit_code, budget, mode, level, reads, folder, ...unpiped });
    return true;
  }

  #load(text, source) {
    this.#box.hold(text);
    this.#fields.borrow(source);
    this.#take(source);
  }

  // What came with a sample or an entry says nothing about the text that takes its place.
  #changed(isReplaced) {
    if (isReplaced) this.#fields.giveBack();
    this.#take(isReplaced ? OWN_TEXT : this.#source);
    this.#runSoon();
  }

  #take(source) {
    this.#loads.cancel();
    clearProblem("file");
    clearProblem(this.#loads);
    [this.#source, this.#top] = [source, null];
    this.#box.isBorrowed = source !== OWN_TEXT;
    for (const chip of byId("samples").children) chip.ariaPressed = String(chip.value === source.name);
  }

  async #runOnce() {
    if (!this.#isOpen) return;
    keepAddress(this.#address);
    const { text } = this.#box;
    byId("no-text").hidden = Boolean(text);
    if (!text) {
      clearProblem(this.#runs);
      this.#view.clear();
      return;
    }
    const explanation = await this.#runs.send("try", { ...this.#fields.values, text, folder: this.#source.folder });
    if (explanation && text === this.#box.text) this.#view.show(explanation, { top: this.#top });
  }
}
