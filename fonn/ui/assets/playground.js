import { Requests, oneAtATime, showProblem } from "./api.js";
import { byId, counted, debounced, element, number } from "./dom.js";
import { Explanation } from "./explanation.js";

// A text box freezes the page on megabytes, and turns carriage returns into newlines. So the text is kept beside it.
const LONGEST_EDITABLE = 100_000;

export class Playground {
  #text = null;
  #sample = null;
  #form = byId("form");
  #box = byId("text");
  #view = new Explanation(byId("tried"));
  #runs = new Requests(byId("tried"), () => this.#view.hide());
  #loads = new Requests(this.#form);
  #run = oneAtATime(() => this.#runOnce());

  constructor(start) {
    this.samples = start.samples;
    this.maxInput = start.max_input;
    this.#form.elements.level.value = start.level;
    byId("samples").append(...this.samples.map((sample) => this.#sampleButton(sample)));
    this.#listen();
  }

  open() {
    if (this.#text === null) this.#load(this.samples[0]);
    else this.#run();
  }

  adopt({ original, command, exit_code, budget, level, mode }) {
    this.#describe({ command, exit_code, budget });
    this.#form.elements.level.value = level;
    this.#form.elements.mode.value = mode;
    this.#hold(original);
  }

  #sampleButton(sample) {
    const button = element("button", "chip", sample.title);
    Object.assign(button, { type: "button", value: sample.name, ariaPressed: "false" });
    button.addEventListener("click", () => this.#load(sample));
    return button;
  }

  #listen() {
    const runSoon = debounced(() => this.#run(), 250);
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("input", ({ target }) => {
      if (target === this.#box) this.#hold(target.value, { typed: true });
      if (target.type === "radio") this.#run();
      else runSoon();
    });
    this.#box.addEventListener("paste", (event) => this.#paste(event));
    this.#box.addEventListener("dragover", (event) => event.preventDefault());
    this.#box.addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.#read(event.dataTransfer.files[0]);
    });
    byId("open").addEventListener("click", () => byId("file").click());
    byId("file").addEventListener("change", ({ target }) => {
      if (target.files.length) this.#read(target.files[0]);
      target.value = "";
    });
    byId("own").addEventListener("click", () => {
      this.#replace("");
      this.#box.focus();
    });
  }

  #paste(event) {
    const pasted = event.clipboardData.getData("text/plain");
    const { selectionStart, selectionEnd, value } = this.#box;
    const replacesAll = selectionEnd - selectionStart === value.length;
    if (!replacesAll && pasted.length <= LONGEST_EDITABLE) return;
    event.preventDefault();
    this.#replace(value.slice(0, selectionStart) + pasted + value.slice(selectionEnd));
  }

  async #read(file) {
    if (file.size > this.maxInput) {
      showProblem(`${file.name} is over the limit of ${number(this.maxInput)} bytes, so fonn would leave it alone.`);
      return;
    }
    const bytes = new Uint8Array(await file.arrayBuffer());
    const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()] ?? "utf-8";
    this.#replace(new TextDecoder(encoding).decode(bytes));
  }

  async #load(sample) {
    const reply = await this.#loads.send(`samples/${sample.name}`);
    if (!reply) return;
    this.#describe(sample);
    this.#hold(reply.text, { sample });
    this.#run();
  }

  // A sample's command says nothing about the text that takes its place.
  #replace(text) {
    if (this.#sample?.command === byId("command").value) this.#describe({ budget: byId("budget").value });
    this.#hold(text);
    this.#run();
  }

  #describe({ command, exit_code, budget }) {
    byId("command").value = command ?? "";
    byId("exit-code").value = exit_code ?? "";
    byId("budget").value = budget ?? "";
  }

  #hold(text, { sample, typed } = {}) {
    const editable = typed || text.length <= LONGEST_EDITABLE;
    this.#loads.cancel();
    this.#text = text;
    this.#sample = sample;
    if (!typed) {
      this.#box.value = editable ? text : "";
      this.#box.scrollTo(0, 0);
    }
    this.#box.placeholder = editable
      ? "Paste a command's output here"
      : `${counted(text.length, "character")}, too long to edit here. Paste or type to replace it.`;
    for (const chip of byId("samples").children) chip.ariaPressed = String(chip.value === sample?.name);
  }

  async #runOnce() {
    showProblem("");
    byId("no-text").hidden = Boolean(this.#text);
    if (!this.#text) {
      this.#view.hide();
      return;
    }
    const explanation = await this.#runs.send("try", {
      text: this.#text,
      command: byId("command").value,
      exit_code: byId("exit-code").value,
      budget: byId("budget").value,
      mode: this.#form.elements.mode.value,
      level: this.#form.elements.level.value,
    });
    if (explanation) this.#view.show(explanation);
  }
}
