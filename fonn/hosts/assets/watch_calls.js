import { existsSync } from "node:fs";

const PIPED_RUN = new RegExp("");
const LONGEST_WATCHED_COMMAND = 60_000;
const QUOTED = /"[^"\n]*"|'[^'\n]*'|\$\([^()]*\)/g;

/** What fonn has prepared for each call that is running, by the call's id. */
const watchedCalls = new Map();

/** Whether to ask fonn about a command. The pattern backtracks, so it gets only a few plain words at a time. */
function mayPipeRun(command) {
  if (typeof command !== "string" || !command.includes("|") || command.length > LONGEST_WATCHED_COMMAND) return false;
  const plain = command.replace(QUOTED, (quoted) => quoted.replace(/[^\w./:-]/g, "")).replace(/\\\n|>&|\\/g, " ");
  const beforePipes = plain.replaceAll("||", ";").split("|").slice(0, -1);
  return beforePipes.some((text) => {
    const words = text.split(/[;&(\n]/).at(-1).trim().slice(0, 1000).split(/\s+/, 16);
    return PIPED_RUN.test(`${words.join(" ")} | `);
  });
}

/** The variables with which the call's shell watches its piped runs. There are none if it should not. */
async function watchCall(id, event) {
  const reply = await askFonn(event);
  if (reply?.variables) watchedCalls.set(id, reply);
  return reply?.variables ?? {};
}

/** fonn's name for a call that has ended, if one of its piped runs failed. */
function takeFailedCall(id) {
  const call = watchedCalls.get(id);
  watchedCalls.delete(id);
  return call && existsSync(call.copy) ? call.name : undefined;
}
