export default function (pi) {
  pi.on("tool_result", async (event, ctx) => {
    if (event.toolName !== "bash") return;
    if (event.content?.[0]?.text?.length < MIN_LENGTH && !event.details?.fullOutputPath) return;
    // Extensions that get the output first, and that no settings file shows.
    const earlier = process.argv.filter((_, index) => ["-e", "--extension"].includes(process.argv[index - 1]));
    const tool = pi.getAllTools().find(({ name }) => name === "bash")?.sourceInfo;
    if (tool && tool.source !== "builtin") earlier.push(tool.path);
    const context = { cwd: ctx.cwd, sessionId: ctx.sessionManager.getSessionId(), earlier };
    const reply = await askFonn({ ...event, context });
    if (typeof reply?.content?.[0]?.text !== "string") return;
    // pi drops the structured form unless it is handed back.
    return { content: reply.content, structuredContent: event.structuredContent };
  });
}
