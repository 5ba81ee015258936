// Written by `fonn install`, and removed by `fonn uninstall`. Changes to this file are lost.
import { spawn } from "node:child_process";

// The second command serves after an upgrade of Python has moved the package.
const COMMANDS = [];
const TIMEOUT_SECONDS = 0;
const MIN_LENGTH = 0;
// After such a command, fonn notes which files are logs.
const MAY_WRITE_A_FILE = RegExp("", "i");

/** fonn's reply to an event, or undefined if it has none or anything goes wrong. */
async function askFonn(event) {
  const deadline = Date.now() + TIMEOUT_SECONDS * 1000;
  try {
    const payload = JSON.stringify(event);
    for (const command of COMMANDS) {
      const printed = await run(command, payload, deadline - Date.now());
      if (printed !== undefined) return printed ? JSON.parse(printed) : undefined;
    }
  } catch {
    return undefined;
  }
}

/** What the program printed, or undefined if it failed. It rejects when the time is up. */
function run([program, ...words], payload, milliseconds) {
  return new Promise((resolve, reject) => {
    const child = spawn(program, words, { stdio: ["pipe", "pipe", "ignore"] });
    const chunks = [];
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      child.stdout.destroy();
      reject(new Error("fonn timed out"));
    }, milliseconds);
    const finish = (status) => {
      clearTimeout(timer);
      resolve(status === 0 ? Buffer.concat(chunks).toString() : undefined);
    };
    child.on("error", finish).on("close", finish);
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    // Unhandled, a broken pipe would end the agent.
    child.stdin.on("error", () => {}).end(payload);
  });
}
