import { once } from "node:events";
import { openMemory } from "@backtrail/memory";
import { type Command, READING_FLAGS } from "../args/command.js";

interface Flags {
  port?: number;
  noOpen?: boolean;
  noRefresh?: boolean;
  demo?: boolean;
}

/** An agent that starts the Explorer is not its reader, so no hit there may count as shown to that agent. */
function withoutCaller(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !/_(?:SESSION|THREAD)_ID$/.test(name)));
}

const explore: Command = {
  name: "explore",
  operand: "query",
  count: [0, Infinity],
  summary: "See, search and read history in a browser",
  // It serves at once and indexes meanwhile, where other commands index first.
  effect: "standalone",
  flags: {
    port: { value: "n", type: "number", help: "The first port to try (default 2527)" },
    "no-open": { help: "Only print the URL" },
    ...READING_FLAGS,
  },
  examples: ["explore", 'explore "stale lockfile" --no-open', "explore --demo"],
  async run(flags: Flags, { env, operands, print }) {
    const { startExplorer } = await import("@backtrail/explorer");
    const demo = flags.demo ? (await import("../demo.js")).unpackDemo() : undefined;
    const memory = await openMemory(
      demo ? { env: { HOME: demo.home, TZ: env.TZ }, ephemeral: true } : { env: withoutCaller(env) },
    );
    try {
      if (demo) await memory.refresh();
      const { close, ...value } = await startExplorer(memory, {
        port: flags.port,
        query: operands.join(" "),
        watch: demo || flags.noRefresh ? undefined : env,
      });
      const stopped = Promise.race(["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)));
      print({
        value,
        text: ({ style }) => `${value.url}\n${style.dim("The Explorer runs until you press Ctrl+C.")}`,
      });
      if (!flags.noOpen) (await import("../terminal/browser.js")).openInBrowser(value.url, env);
      await stopped;
      await close();
      return undefined;
    } finally {
      await memory.close();
      demo?.remove();
    }
  },
};

export const exploreCommands: Command[] = [explore];
