export const Fonn = async ({ directory }) => ({
  // An exception here would reach the model in place of the output.
  "tool.execute.after": async (input, output) => {
    if (input?.tool !== "bash" || (output?.output?.length < MIN_LENGTH && !output.metadata?.truncated)) return;
    const reply = await askFonn({ input, output, directory });
    if (typeof reply?.output === "string") output.output = reply.output;
  },
});
