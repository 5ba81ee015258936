// Chooses the view that the address names, and keeps it up to date with the archive.

import { addressOf, keepAddress, readAddress } from "./address.js";
import { Requests, oneAtATime } from "./api.js";
import { spelled } from "./controls.js";
import { byId } from "./dom.js";
import { Entry } from "./entry.js";
import { History } from "./history.js";
import { clearMessages } from "./messages.js";
import { Playground } from "./playground.js";

const LOOK_EVERY_MS = 2_000;

// A view has `open` and `close`. If it shows the archive, `watched` is a query for its state, which goes to `update`.
function run(start) {
  byId("version").textContent = `version ${start.version}`;
  history.scrollRestoration = "manual";
  const views = { playground: new Playground(start), history: new History() };
  views.entry = new Entry(views.history, () => {
    keepAddress(views.history.address);
    route();
  });
  const looks = new Requests();
  let view = null;

  const look = oneAtATime(async () => {
    const query = view.watched;
    if (!query) return;
    const state = await looks.send(`state?${new URLSearchParams(query)}`);
    if (state && view.watched && view.watched.id === query.id) view.update(state);
  });

  // #playground, #history, #history/ID or #history/ID/LINE
  function route() {
    const { path, values } = readAddress();
    const [name, id, line] = path;
    const tab = name === "history" ? "history" : "playground";
    const page = tab === "history" && id ? "entry" : tab;
    looks.cancel();
    view?.close();
    byId("confirm").close();
    clearMessages();
    for (const section of document.querySelectorAll("main > section")) section.hidden = section.id !== page;
    for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${tab}` ? "page" : null;
    document.title = `fonn: ${page === "entry" ? spelled(id) : tab}`;
    scrollTo(0, 0);
    view = views[page];
    view.open(values, id, Number(line));
    look();
  }

  addEventListener("hashchange", route);
  addEventListener("pageshow", ({ persisted }) => persisted && route());
  const lookIfSeen = () => document.hidden || look();
  setInterval(lookIfSeen, LOOK_EVERY_MS);
  document.addEventListener("visibilitychange", lookIfSeen);
  document.querySelector("nav").addEventListener("click", lookIfSeen);

  // Left to itself, the browser would leave the page to show a dropped file.
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    if (view !== views.playground) {
      history.pushState(null, "", addressOf("playground", { text: "own" }));
      route();
    }
    if (event.dataTransfer.files.length) views.playground.read(event.dataTransfer.files[0]);
  });
  route();
}

const start = await new Requests(document.body).send("start");
if (start) run(start);
