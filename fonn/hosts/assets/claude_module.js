// fonn's hook module for Claude Code. Written by `fonn install`, or part of the plugin.
// It only decides whether to ask fonn: all filtering is in Python.

const OLDEST_VERSION = "2.1.358";
const START_SECONDS = 10;
const RETRY_MS = 300000;

/** How to start Python, and its answer to the start event. Both are unset until fonn has answered. */
let commands, orders;
/** The state of the launch file when the orders were asked for, and the pending request. */
let askedWith, asking;
let retryAt = Infinity;
/** The file that holds the commands, or null on a version that is too old. */
let launchFile;
/** The names of all modules but Claude Code's own, the outermost first. */
let loaded = [];

export function register(on) {
  on("engine.create", ($, e, next) => {
    loaded = e.plugins.filter((name) => !name.startsWith("cc-plugin-"));
    return next(e);
  });
  on("session.start", async ($, e, next) => {
    // Claude Code turns off the live output of a tool that has such a hook.
    if ((await serves($)) && orders.mcp) on("tool.run", { tool: /^mcp__/ }, ($, e, next) => run($, e, next));
    return next(e);
  });
  on("tool.run", { tool: ["Bash", "PowerShell"] }, ($, e, next) => run($, e, next));
  on("tool.run", { tool: "Read" }, ($, e, next) => read($, e, next));
}

async function run($, e, next) {
  const session = await serves($);
  const started = Date.now();
  const outcome = await next(e);
  // A script or another plugin may parse what its call prints.
  const isModels = next.origin.plugin === "engine" && !e.tool_use_id.startsWith("repl_");
  if (!session || !isModels || next.signal.aborted) return outcome;
  if (!isLong(outcome) && !mayWriteALog(e, outcome) && !(await hasFailedPipe($, e, session, started))) return outcome;
  const call = { ...(await payloadOf($, e, session)), ...otherModules($, next.trace) };
  call.duration_ms = Date.now() - started;
  return outcome.isError ? shortenedFailure($, call, outcome) : shortenedSuccess($, call, outcome);
}

function isLong({ result, text }) {
  return (text ?? result?.stdout)?.length >= orders.shortest || Boolean(result?.persistedOutputPath);
}

/** Whether a piped run of this session has failed during the call. A file's time may be rounded down. */
async function hasFailedPipe($, e, session, started) {
  if (!orders.watched || !e.command?.includes("|")) return false;
  const files = await $.fs.list(orders.watched).catch(() => []);
  return files.some(({ name, mtimeMs }) => name.startsWith(session) && mtimeMs > started - 1000);
}

function mayWriteALog({ command }, { result }) {
  return Boolean(result?.backgroundOutputPath) || new RegExp(orders.writes, "i").test(command ?? "");
}

/** A run's log is told as that run, even one that Read has refused as too large. */
async function read($, e, next) {
  const session = await serves($);
  const outcome = await next(e);
  const isModels = next.origin.plugin === "engine" && !e.tool_use_id.startsWith("repl_");
  if (!session || !isModels || next.signal.aborted || !(await mayBeALog($, e, outcome, session))) return outcome;
  const call = { ...(await payloadOf($, e, session)), ...otherModules($, next.trace), tool_input: e };
  const failure = { hook_event_name: "PostToolUseFailure", error: outcome.text };
  const success = { hook_event_name: "PostToolUse", tool_response: outcome.result };
  const result = (await ask($, { ...call, ...(outcome.isError ? failure : success) }))?.hookSpecificOutput?.updatedToolOutput;
  return result ? { result, text: result.file.content, ...(outcome.context && { context: outcome.context }) } : outcome;
}

async function mayBeALog($, e, { isError, result, text }, session) {
  if (isError) return text?.startsWith("File content (");
  if (result?.file?.truncatedByTokenCap) return true;
  if (!(result?.file?.content?.length >= orders.shortest)) return false;
  return $.fs.exists(`${orders.logs}/${session}.${e.file_path.split(/[\\/]/).pop()}`).catch(() => false);
}

/** Those that get this call too. The trace names the ones beneath, and only counts the ones above. */
function otherModules($, trace) {
  const beneath = trace.filter((link) => !["core", "builtin"].includes(link.tier)).map((link) => link.plugin);
  const earlier = loaded.slice(0, Math.max(loaded.indexOf($.plugin.name), 0));
  const above = trace[0].index <= 1 ? [] : earlier.length ? earlier : ["of unknown name"];
  return { fonn_beneath: beneath, fonn_above: above };
}

/** What a settings hook would get for this call, and the hooks that only Claude Code can list. */
async function payloadOf($, e, session) {
  const [info, cwd, hooks] = await Promise.all([$.session.info(), $.session.cwd(), $.settings.read({ key: "hooks" })]);
  const call = { tool_name: e.tool, tool_input: { command: e.command }, tool_use_id: e.tool_use_id };
  const agent = { agent_id: e.agentId, agent_type: info.agentType };
  return { session_id: session, transcript_path: info.transcriptPath, cwd, ...agent, ...call, fonn_hooks: hooks };
}

async function shortenedSuccess($, call, outcome) {
  const reply = await ask($, { ...call, hook_event_name: "PostToolUse", tool_response: outcome.result });
  const result = reply?.hookSpecificOutput?.updatedToolOutput;
  if (!result) return outcome;
  // A module above may look for secrets in the text, which Claude Code sets only on a result of its own.
  const parts = Array.isArray(result) ? result.map((block) => block.text) : [result.stdout, result.stderr];
  return { result, text: parts.filter(Boolean).join("\n"), ...(outcome.context && { context: outcome.context }) };
}

/** The call has failed by now, for Claude Code's own records too. A refusal is the one way to give it other words. */
async function shortenedFailure($, call, outcome) {
  const reply = await ask($, { ...call, hook_event_name: "PostToolUseFailure", error: outcome.text });
  return typeof reply?.error === "string" ? { deny: reply.error } : outcome;
}

/** The session's id, if fonn answers and no other copy of this module has taken the session. */
async function serves($) {
  const [session, server] = await Promise.all([$.session.id(), $.env.get("FONN_CLAUDE_MODULE"), awaitOrders($)]);
  if (!orders) return undefined;
  const thisCopy = `${session} ${$.plugin.root}`;
  if (server === thisCopy) return session;
  if ((await $.env.get("FONN_CLAUDE_MODULE"))?.startsWith(`${session} `)) return undefined;
  // fonn's settings hooks see this too, and stand back.
  await $.env.set("FONN_CLAUDE_MODULE", thisCopy);
  return session;
}

/** Until Python answers, it is asked again when the launch file has changed, or after a while. */
async function awaitOrders($) {
  if (launchFile === undefined) launchFile = await findLaunchFile($);
  if (orders || launchFile === null) return;
  const state = await $.fs.stat(launchFile).then(({ mtimeMs, size }) => `${mtimeMs} ${size}`, () => "missing");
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

async function askForOrders($) {
  commands = await $.fs.read(launchFile).then((text) => JSON.parse(text).commands).catch(() => undefined);
  orders = await ask($, { hook_event_name: "FonnModuleStart", session_id: await $.session.id() });
  if (!orders) retryAt = Date.now() + RETRY_MS;
}

/** Python's reply, if it has one. The second command is for when the first cannot start. */
async function ask($, payload) {
  const stdin = JSON.stringify({ ...payload, fonn_module: 1 });
  const timeoutMs = (orders?.replySeconds ?? START_SECONDS) * 1000;
  const env = await $.process.hookEnv().catch(() => ({}));
  for (const command of commands ?? []) {
    const started = Date.now();
    try {
      const { exitCode, stdout } = await $.process.run(command, { stdin, env, timeoutMs });
      if (exitCode === 0) return stdout ? JSON.parse(stdout) : undefined;
    } catch {
      if (Date.now() - started >= timeoutMs) return undefined;
    }
  }
  return undefined;
}
