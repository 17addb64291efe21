import { once } from "node:events";
import type { Memory } from "@backtrail/memory";
import { count, invalidValue, list, toggle } from "@backtrail/schema/options";
import { type Command, READING_OPTIONS, type StandaloneCommand } from "../args/command.js";
import { withMemory } from "../open.js";

export const explore: StandaloneCommand = {
  name: "explore",
  summary: "See, search and read history in a browser",
  examples: ["explore", 'explore "stale lockfile" --no-open', "explore --demo"],
  operands: [{ name: "query", kind: "query", isOptional: true }],
  options: {
    port: count("The first port to try", 2527),
    noOpen: toggle("Only print the URL"),
    ...READING_OPTIONS,
  },
  // The Explorer serves at once and indexes meanwhile, where other commands index first.
  async run({ operands: [query], options: { port, noOpen, noRefresh, demo } }, { env, print }) {
    const { startExplorer } = await import("@backtrail/explorer");
    // An agent that starts the Explorer is not its reader, so no hit there may count as shown to that agent.
    const own = Object.entries(env).filter(([name]) => !/_(?:SESSION|THREAD)_ID$/.test(name));
    const serve = async (memory: Memory) => {
      if (demo) await memory.refresh();
      const { close, launchUrl, ...value } = await startExplorer(memory, {
        port: port as number | undefined,
        query: query as string | undefined,
        watch: demo || noRefresh ? undefined : env,
      });
      const stopped = Promise.race(["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)));
      print({
        value,
        text: ({ style }) => `${value.url}\n${style.dim("The Explorer runs until you press Ctrl+C.")}`,
      });
      if (!noOpen) (await import("../terminal/browser.js")).openInBrowser(launchUrl, env);
      await stopped;
      await close();
    };
    await withMemory(Object.fromEntries(own), demo === true, serve, { longLived: true });
    return undefined;
  },
};

export const mcp: StandaloneCommand = {
  name: "mcp",
  summary: "Serve history to an agent over MCP, on stdin and stdout",
  examples: ["mcp", "mcp --tools search,context,fix"],
  options: { tools: list("names", "Offer only these tools, such as search,context or wiki_*") },
  async run({ options }, { env }) {
    await (await import("@backtrail/mcp")).serveMcp({ env, tools: options.tools as string[] | undefined });
    return undefined;
  },
};

export const hook: StandaloneCommand = {
  name: "hook",
  summary: "Log what a client's hook reports on standard input",
  examples: ["hook < payload.json"],
  options: { refresh: toggle("Be the background refresh that a session's start or end launches") },
  async run({ options }, { env }) {
    const { runHook, runRefresh } = await import("@backtrail/plugin");
    await (options.refresh ? runRefresh : runHook)({ env, cli: process.argv[1] ?? "" });
    return undefined;
  },
};

/** @param commands - All of them, this one included. */
export function completionOf(commands: () => readonly Command[]): StandaloneCommand {
  return {
    name: "completion",
    summary: "Print the completion script for bash, zsh or fish",
    examples: ["completion bash >> ~/.bashrc", "completion fish > ~/.config/fish/completions/backtrail.fish"],
    operands: [{ name: "shell" }],
    async run({ operands: [shell] }) {
      if (shell !== "bash" && shell !== "zsh" && shell !== "fish")
        throw invalidValue("The shell", shell, "bash, zsh or fish");
      const { choicesOf, COMPLETION_SCRIPTS } = await import("../args/completion.js");
      const script = COMPLETION_SCRIPTS[shell](choicesOf(commands()));
      return { value: { shell, script }, text: () => script };
    },
  };
}
