export const Fonn = async ({ directory }) => {
  let plugins, shell;
  // A later plugin may still change the command in these.
  const argumentsOf = new Map();
  // An exception in any of these would reach the model in place of the output.
  return {
    config: async (config) => {
      // The list is in the order in which the plugins get an output.
      plugins = config?.plugin?.map?.((entry) => [entry].flat()[0]);
      shell = config?.shell;
    },
    "tool.execute.before": async (input, output) => {
      if (input?.tool === "bash" && mayPipeRun(output?.args?.command)) argumentsOf.set(idOf(input), output.args);
    },
    // This comes after the permission rules, and only for a command that they let through.
    "shell.env": async (input, output) => {
      const args = argumentsOf.get(idOf(input));
      if (!argumentsOf.delete(idOf(input))) return;
      const event = { starting: { shell, env: output.env }, input: { ...input, args }, directory, plugins };
      Object.assign(output.env, await watchCall(idOf(input), event));
    },
    "tool.execute.after": async (input, output) => {
      if (input?.tool !== "bash") return;
      const failedCall = takeFailedCall(idOf(input));
      const isShort = output?.output?.length < MIN_LENGTH && !output.metadata?.truncated;
      if (!failedCall && isShort && !MAY_WRITE_A_FILE.test(input.args?.command)) return;
      const reply = await askFonn({ input, output, directory, plugins, failedCall });
      if (typeof reply?.output === "string") output.output = reply.output;
    },
  };
};

function idOf(input) {
  return `${input?.sessionID} ${input?.callID}`;
}
