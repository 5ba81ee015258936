// fonn's hook module for Claude Code. Written by `fonn install`, or part of the plugin.
// It only decides whether to ask fonn: all filtering is in Python. hosts/claude/trap.py describes the trap.

const OLDEST_VERSION = "2.1.358";
const SHOWN_OF_FAILURE = 10000;
const MARKER_START = "[fonn: this command FAILED";
const START_SECONDS = 10;
const RETRY_MS = 300000;
// So much of a command tells it from others, and many such fit in one variable.
const COMPARED_LENGTH = 1000;
const ENTRY_END = "\x1e";

/** How to start Python, and its answer to the start event. Both are unset until fonn has answered. */
let commands, orders;
/** The state of the file that the orders were asked for with, and the pending request. */
let askedWith, asking;
let retryAt = Infinity;
/** The file that holds the commands, or null on a version that is too old. */
let launchFile;
/** The text of each trapped failure, by the id of its call, until its row is stored. */
const failures = new Map();
/** The entry of each Bash call that is running, and the latest write of them all to the variable. */
const armed = new Map();
let publishing = Promise.resolve();

export function register(on) {
  on("session.start", async ($, e, next) => {
    await serves($);
    return next(e);
  });

  on("tool.run", { tool: ["Bash", "PowerShell"] }, async ($, e, next) => {
    const session = await serves($);
    if (!session) return next(e);
    // A script or another plugin may parse what its call prints.
    const isModels = next.origin.plugin === "engine" && !e.tool_use_id.startsWith("repl_");
    const trap = e.tool === "Bash" ? orders.trap : null;
    const call = `${session}.${e.tool_use_id}`;
    if (trap) await arm($, e, trap, call, isModels);
    let outcome;
    try {
      outcome = await next(e);
    } finally {
      if (trap) await disarm($, e, trap, call, outcome);
    }
    if (!isModels) return outcome;
    const record = trap && (await recordOf($, outcome, trap, call));
    if (!record) return shortened($, e, session, outcome);
    const text = await failureText($, e, session, outcome.result, record.exitCode);
    await $.fs.remove(record.path).catch(() => {});
    failures.set(e.tool_use_id, text);
    // Only a refusal makes the call an error, on the screen and for the user's own hooks too.
    return { deny: text };
  });

  on("session.append", { door: "tool-result" }, ($, e, next) => {
    if (failures.size === 0 || !Array.isArray(e.message.content)) return next(e);
    return next({ ...e, message: { ...e.message, content: e.message.content.map(asPlainFailure) } });
  });

  on("classic.PostToolUse", { tool_name: /^mcp__/ }, async ($, e, next) => {
    const answer = await next(e);
    // Another hook's replacement may be a redaction.
    if (answer.updatedToolOutput !== undefined || answer.updatedMCPToolOutput !== undefined) return answer;
    if (!(await serves($)) || !orders.mcp || JSON.stringify(e.tool_response).length < orders.shortest) return answer;
    const updatedToolOutput = await replacement($, e);
    return updatedToolOutput ? { ...answer, updatedToolOutput } : answer;
  });
}

// Asking Python

/** The session's id, if fonn answers, is not off, and no other copy of this module has taken the session. */
async function serves($) {
  const [session, server] = await Promise.all([$.session.id(), $.env.get("FONN_CLAUDE_MODULE"), refreshOrders($)]);
  if (!orders || orders.mode === "off") return undefined;
  const thisCopy = `${session} ${$.plugin.root}`;
  if (server === thisCopy && orders.announcedTo === session) return session;
  if (server !== thisCopy && (await $.env.get("FONN_CLAUDE_MODULE"))?.startsWith(`${session} `)) return undefined;
  // fonn's settings hooks see this too, and stand back.
  await $.env.set("FONN_CLAUDE_MODULE", thisCopy);
  await $.env.set("FONN_CLAUDE_TRAP", orders.trap?.script);
  orders.announcedTo = session;
  return session;
}

/** Python is started when the config file has changed. Until it answers: when the launch file has, or after a while. */
async function refreshOrders($) {
  if (launchFile === undefined) launchFile = await findLaunchFile($);
  if (launchFile === null) return;
  const state = await stateOf($, orders?.configFile ?? launchFile);
  if (state !== askedWith || Date.now() > retryAt) {
    retryAt = Infinity;
    askedWith = state;
    asking = askForOrders($);
  }
  await asking;
}

async function findLaunchFile($) {
  const { version } = await $.session.version();
  if (version.localeCompare(OLDEST_VERSION, "en", { numeric: true }) < 0) return null;
  const installed = `${$.plugin.root}/module.json`;
  if (await $.fs.exists(installed)) return installed;
  // The plugin writes its own, once it has built its environment.
  return `${(await $.process.hookEnv()).CLAUDE_PLUGIN_DATA}/module.json`;
}

function stateOf($, path) {
  return $.fs.stat(path).then(({ mtimeMs, size }) => `${mtimeMs} ${size}`, () => "missing");
}

async function askForOrders($) {
  const isFirst = !orders;
  commands = await $.fs.read(launchFile).then((text) => JSON.parse(text).commands).catch(() => undefined);
  orders = await ask($, { hook_event_name: "FonnModuleStart" }, START_SECONDS);
  if (!orders) retryAt = Date.now() + RETRY_MS;
  else if (isFirst) askedWith = await stateOf($, orders.configFile);
}

/** Python's reply, if it has one. The second command is for when the first cannot start. */
async function ask($, payload, seconds) {
  const stdin = JSON.stringify({ ...payload, fonn_module: 1 });
  for (const command of commands ?? []) {
    const started = Date.now();
    try {
      const { exitCode, stdout } = await $.process.run(command, { stdin, timeoutMs: seconds * 1000 });
      if (exitCode === 0) return stdout ? JSON.parse(stdout) : undefined;
    } catch {
      if (Date.now() - started >= seconds * 1000) return undefined;
    }
  }
  return undefined;
}

async function replacement($, payload) {
  return (await ask($, payload, orders.replySeconds))?.hookSpecificOutput?.updatedToolOutput;
}

/** What a settings hook would get for this call. */
async function payloadOf($, e, session, fields) {
  const [{ transcriptPath }, cwd] = await Promise.all([$.session.info(), $.session.cwd()]);
  const call = { tool_name: e.tool, tool_input: { command: e.command }, tool_use_id: e.tool_use_id };
  return { session_id: session, transcript_path: transcriptPath, cwd, ...call, ...fields };
}

async function shortenedResult($, e, session, result) {
  if (result.stdout.length < orders.shortest && !result.persistedOutputPath) return undefined;
  return replacement($, await payloadOf($, e, session, { hook_event_name: "PostToolUse", tool_response: result }));
}

async function shortened($, e, session, outcome) {
  if (outcome.isError && orders.mode === "observe" && outcome.text?.length >= orders.shortest) {
    await replacement($, await payloadOf($, e, session, { hook_event_name: "PostToolUseFailure", error: outcome.text }));
  }
  if (typeof outcome.result?.stdout !== "string") return outcome;
  const result = await shortenedResult($, e, session, outcome.result);
  if (!result) return outcome;
  return outcome.context ? { result, context: outcome.context } : { result };
}

// The trap

/** A call that must keep its status gets an entry too, with no time, so that its shell takes no other call's. */
function arm($, e, trap, call, isModels) {
  const isName = /^[\w-]{1,100}\.[\w-]{1,100}$/.test(call);
  const mayTrap = isModels && isName && !e.run_in_background && !mayAnswerWith1(e.command, trap.answerWith1);
  const seconds = Math.floor((e.timeout || trap.defaultTimeoutMs) / 1000) - 1;
  const heading = mayTrap ? `${seconds} ${orders.shortest} ${trap.longest} ${call}` : "0";
  // It stops before what would end the entry or the variable, and before half a character.
  const start = /^[^\0\x1e\ud800-\udfff]*/u.exec(asInTheShell(e.command).slice(0, COMPARED_LENGTH))[0];
  armed.set(call, [heading, trap.recordFolder, start].join("\n") + ENTRY_END);
  return publishArmed($);
}

async function disarm($, e, trap, call, outcome) {
  armed.delete(call);
  publishArmed($);
  const mayRunOn = !outcome || outcome.result?.backgroundTaskId;
  if (!mayRunOn || e.run_in_background || call.includes("/")) return;
  await $.fs.write(`${trap.recordFolder}/fonn-released.${call}`, "").catch(() => {});
}

/** A variable costs a fraction of what a file does here. The writes are kept in order. */
function publishArmed($) {
  const write = () => $.env.set("FONN_CLAUDE_ARMED", [...armed.values()].join("") || undefined);
  publishing = publishing.then(write).catch(() => {});
  return publishing;
}

function asInTheShell(command) {
  if (/^[\w./:=@+,-]+$/.test(command)) return `eval ${command} < /dev/null && `;
  return `eval '${command.replaceAll("'", `'"'"'`)}' `;
}

/** Whether the chain may end in a program whose status 1 Claude Code takes for an answer. In doubt, it does. */
function mayAnswerWith1(command, programs) {
  const bare = command.replace(/\\[^]|'[^']*'|"(?:[^"\\]|\\[^])*"|(?<!\S)#.*/g, (text) => text.replace(/\W/g, ""));
  const parts = bare.split(/&&|[;|\n`(]/).filter((part) => /[\w[]/.test(part));
  // Behind a substitution or a here-document, the last part need not be the last command.
  const candidates = /[`(]|<</.test(bare) ? parts : parts.slice(-1);
  return candidates.some((part) => {
    const words = part.split(/[\s){}!]+/).filter((word) => word && !/^\w+=/.test(word));
    // `test` is also what many runners are told to do.
    return words.some((word, place) => programs.includes(word.split("/").at(-1)) && (word !== "test" || place === 0));
  });
}

/** The trap's record of this call. The text only says whether to look: it proves nothing. */
async function recordOf($, { result }, trap, call) {
  if (typeof result?.stdout !== "string") return undefined;
  const isPlainlyShort = result.stdout.length < SHOWN_OF_FAILURE && !result.persistedOutputPath;
  const isWhole = isPlainlyShort && !result.unsavedOutputNote && !result.backgroundTaskId && !result.isImage;
  if (isWhole && !result.stdout.includes(MARKER_START)) return undefined;
  const prefix = `fonn-failed.${call}.`;
  const entries = await $.fs.list(trap.recordFolder).catch(() => []);
  const name = entries.find((entry) => entry.name.startsWith(prefix) && /\.\d+$/.test(entry.name))?.name;
  return name && { path: `${trap.recordFolder}/${name}`, exitCode: name.slice(prefix.length) };
}

/** fonn's text for a trapped failure, or else what Claude Code would have shown. It never throws. */
async function failureText($, e, session, result, exitCode) {
  const heading = `Exit code ${exitCode}`;
  const reply = await shortenedResult($, e, session, result).catch(() => undefined);
  if (typeof reply?.stdout === "string" && reply.stdout.startsWith(`${heading}\n`)) return reply.stdout;
  const text = `${heading}\n${withoutMarker(result.stdout, exitCode)}`.trimEnd();
  if (text.length <= SHOWN_OF_FAILURE) return text;
  const half = SHOWN_OF_FAILURE / 2;
  return `${text.slice(0, half)}\n\n... [${text.length - 2 * half} characters truncated] ...\n\n${text.slice(-half)}`;
}

/** Claude Code trims the marker's line breaks at either end, and a child process may print after it. */
function withoutMarker(stdout, exitCode) {
  const marker = `\n${MARKER_START} with exit code ${exitCode}]`;
  const text = `\n${stdout}`;
  const start = text.lastIndexOf(marker);
  if (start < 0) return stdout;
  return text.slice(1, start) + text.slice(start + marker.length).replace(/^\n/, "");
}

/** Claude Code puts a sentence in front of a refusal, and cuts it to 10,000 characters. */
function asPlainFailure(block) {
  const text = failures.get(block.tool_use_id);
  failures.delete(block.tool_use_id);
  if (text === undefined || typeof block.content !== "string") return block;
  const start = block.content.indexOf(text.split("\n", 1)[0]);
  if (start < 0) return block;
  const wasCut = start + text.length > SHOWN_OF_FAILURE && block.content.endsWith(text.trimEnd().slice(-100));
  return { ...block, content: wasCut ? text : block.content.slice(start), is_error: true };
}
