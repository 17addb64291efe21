import { NAME } from "../bundle/manifests.js";
import type { HookClient } from "../hooks/subscriptions.js";

const PLUGIN = `${NAME}@${NAME}`;

/** A client's own plugin commands, without its name, and what they leave to the user. */
export interface ClientCommands {
  title: string;
  install: string[];
  /** In order. The last one removes the marketplace. */
  uninstall: string[][];
  todo: string[];
}

export const addMarketplace = (folder: string) => ["plugin", "marketplace", "add", folder];
const removeMarketplace = ["plugin", "marketplace", "remove", NAME];

/** By the name of the program. */
export const CLIENTS: Readonly<Record<HookClient, ClientCommands>> = {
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
