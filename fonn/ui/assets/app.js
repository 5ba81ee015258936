import { Requests, showProblem } from "./api.js";
import { byId } from "./dom.js";
import { Entry } from "./entry.js";
import { History } from "./history.js";
import { Playground } from "./playground.js";

const start = await new Requests(document.body).send("start");
if (start) {
  byId("version").textContent = `version ${start.version}`;
  const playground = new Playground(start);
  const history = new History();
  const entry = new Entry((explanation) => {
    playground.adopt(explanation);
    location.hash = "playground";
  });

  // #playground, #history, #history/ID or #history/ID/LINE
  const route = () => {
    const [name, id, line] = location.hash.slice(1).split("/");
    const tab = name === "history" ? "history" : "playground";
    const page = tab === "history" && id ? "entry" : tab;
    const cameBack = !byId("entry").hidden;
    showProblem("");
    for (const section of document.querySelectorAll("main > section")) section.hidden = section.id !== page;
    for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${tab}` ? "page" : null;
    document.title = `fonn: ${page === "entry" ? id : tab}`;
    if (page === "entry") entry.open(id, Number(line));
    else if (page === "history") history.open(cameBack);
    else playground.open();
  };
  addEventListener("hashchange", route);
  route();
}
