import { writeFileSync } from "node:fs";
import { WINDOWS_PROGRAMS } from "@backtrail/adapters/mcp";
import { findProgram, removeFile } from "@backtrail/schema/files";
import type { Env } from "@backtrail/schema/log";
import { NAME } from "../bundle/manifests.js";
import { markOf, markText } from "../hooks/registered.js";
import type { HookClient } from "../hooks/subscriptions.js";
import { runClientProgram } from "./program.js";
import { inTurn, type Outcome, type Target } from "./target.js";

const PLUGIN = `${NAME}@${NAME}`;

/** A client's own plugin commands, without its name, and what they leave to the user. */
interface ClientCommands {
  title: string;
  install: string[];
  /** In order. The last one removes the marketplace. */
  uninstall: string[][];
  todo: string[];
}

const addMarketplace = (folder: string) => ["plugin", "marketplace", "add", folder];
const removeMarketplace = ["plugin", "marketplace", "remove", NAME];

/** By the name of the program. */
const CLIENTS: Readonly<Record<HookClient, ClientCommands>> = {
  claude: {
    title: "Claude Code",
    install: ["plugin", "install", PLUGIN],
    uninstall: [["plugin", "uninstall", PLUGIN], removeMarketplace],
    todo: ["Restart any session that is open."],
  },
  codex: {
    title: "Codex",
    install: ["plugin", "add", PLUGIN],
    uninstall: [["plugin", "remove", PLUGIN], removeMarketplace],
    todo: [
      'Start codex and accept "Hooks need review", or use /hooks. Until then it skips the hooks, and it asks again after each upgrade.',
    ],
  },
  copilot: {
    title: "Copilot CLI",
    install: ["plugin", "install", PLUGIN],
    uninstall: [["plugin", "uninstall", PLUGIN], removeMarketplace],
    todo: ["Restart any session that is open."],
  },
};

/** How the clients say that there is nothing to remove. */
const NOT_THERE = /not (?:found|registered|configured|installed)/i;

/** The clients that take the plugin, through their own commands. */
export function pluginTargets(env: Env): Target[] {
  return (Object.keys(CLIENTS) as HookClient[]).map((client) => pluginTarget(client, env));
}

function pluginTarget(client: HookClient, env: Env): Target {
  const { title, install, uninstall, todo } = CLIENTS[client];
  const program = findProgram(client, env, WINDOWS_PROGRAMS);

  /** Runs one of its commands. Returns the failure, if any. */
  async function run(args: string[]): Promise<string | undefined> {
    const said = program ? await runClientProgram(program, args, env) : "It is not on PATH.";
    return said && `\`${client} ${args.slice(0, 3).join(" ")}\` failed: ${said}`;
  }

  /** A marketplace of our name from another folder, or from this one, is replaced. */
  async function register(folder: string): Promise<string | undefined> {
    const error = await run(addMarketplace(folder));
    if (!error || !/already/i.test(error)) return error;
    await inTurn(uninstall, run);
    return run(addMarketplace(folder));
  }

  function plan(commands: string[][], todo: string[]): Outcome {
    return { status: "planned", commands: commands.map((args) => [client, ...args]), files: [], todo };
  }

  return {
    client,
    title,
    hasHooks: true,
    absence: program ? undefined : `there is no ${client} on PATH`,
    async install({ dryRun, folder, hints }) {
      const planned = plan([addMarketplace(folder), install], todo);
      if (dryRun) return planned;
      // Even a failed attempt can leave the client with a reference to the folder.
      writeFileSync(markOf(env, client), markText(client, hints), { mode: 0o600 });
      const error = (await register(folder)) ?? (await run(install));
      return error ? { ...planned, status: "failed", error, todo: [] } : { ...planned, status: "installed" };
    },
    async uninstall(dryRun) {
      const planned = plan(uninstall, []);
      if (dryRun) return planned;
      const error = (await inTurn(uninstall, run)).find((said) => said && !NOT_THERE.test(said));
      if (error) return { ...planned, status: "failed", error };
      removeFile(markOf(env, client));
      return { ...planned, status: "removed" };
    },
  };
}
