export default function (pi) {
  pi.on("tool_result", async (event, ctx) => {
    if (event.toolName !== "bash") return;
    if (event.content?.[0]?.text?.length < MIN_LENGTH && !event.details?.fullOutputPath) return;
    const context = { cwd: ctx.cwd, sessionId: ctx.sessionManager.getSessionId() };
    const reply = await askFonn({ ...event, context });
    if (typeof reply?.content?.[0]?.text !== "string") return;
    // pi drops the structured form unless it is handed back.
    return { content: reply.content, structuredContent: event.structuredContent };
  });
}
