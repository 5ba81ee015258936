export const Fonn = async ({ directory }) => {
  let plugins;
  return {
    // The list is in the order in which the plugins get an output.
    config: async (config) => {
      plugins = config?.plugin?.map?.((entry) => [entry].flat()[0]);
    },
    // An exception here would reach the model in place of the output.
    "tool.execute.after": async (input, output) => {
      if (input?.tool !== "bash" || (output?.output?.length < MIN_LENGTH && !output.metadata?.truncated)) return;
      const reply = await askFonn({ input, output, directory, plugins });
      if (typeof reply?.output === "string") output.output = reply.output;
    },
  };
};
