export default function (pi) {
  function contextOf(ctx) {
    // Extensions that get the output first, and that no settings file shows.
    const earlier = process.argv.filter((_, index) => ["-e", "--extension"].includes(process.argv[index - 1]));
    const tool = pi.getAllTools().find(({ name }) => name === "bash")?.sourceInfo;
    if (tool && tool.source !== "builtin") earlier.push(tool.path);
    return { cwd: ctx.cwd, sessionId: ctx.sessionManager.getSessionId(), earlier };
  }

  // A shell gets pi's own environment, so that holds fonn's variables until the shells of a turn have started.
  const startingCommands = new Map();
  const ownValues = new Map();

  function putBack() {
    for (const [name, value] of ownValues) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
    ownValues.clear();
  }

  async function prepare(event, ctx) {
    const hasTwin = [...startingCommands.values()].includes(event.input.command);
    startingCommands.set(event.toolCallId, event.input.command);
    // A shell knows its call only by the command.
    if (hasTwin) return putBack();
    const variables = await watchCall(event.toolCallId, { ...event, starting: {}, context: contextOf(ctx) });
    for (const name of Object.keys(variables)) {
      if (!ownValues.has(name)) ownValues.set(name, process.env[name]);
    }
    Object.assign(process.env, variables);
  }

  function started({ toolCallId }) {
    if (startingCommands.delete(toolCallId) && !startingCommands.size) putBack();
  }

  pi.on("tool_call", async (event, ctx) => {
    if (event.toolName !== "bash" || event.parentToolCallId || !mayPipeRun(event.input?.command)) return;
    // An exception here would block the command.
    await prepare(event, ctx).catch(() => {});
  });
  // pi has copied the environment by a call's first update. A call that is blocked has only an end.
  pi.on("tool_execution_update", started);
  pi.on("tool_execution_end", started);

  pi.on("tool_result", async (event, ctx) => {
    if (event.toolName !== "bash") return;
    const failedCall = takeFailedCall(event.toolCallId);
    const isShort = event.content?.[0]?.text?.length < MIN_LENGTH && !event.details?.fullOutputPath;
    if (!failedCall && isShort && !MAY_WRITE_A_FILE.test(event.input?.command)) return;
    const reply = await askFonn({ ...event, context: contextOf(ctx), failedCall });
    if (typeof reply?.content?.[0]?.text !== "string") return;
    // pi drops the structured form unless it is handed back.
    return { content: reply.content, structuredContent: event.structuredContent };
  });
}
