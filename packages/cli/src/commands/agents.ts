import type { Command } from "../args/command.js";

const mcp: Command = {
  name: "mcp",
  summary: "Serve history to an agent over MCP, on stdin and stdout",
  effect: "standalone",
  flags: {},
  examples: ["mcp"],
  async run(_, { env }) {
    await (await import("@backtrail/mcp")).serveMcp({ env });
    return undefined;
  },
};

export const agentCommands: Command[] = [mcp];
