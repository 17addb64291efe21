import type { Client } from "../client.js";
import { pluginInSettings } from "../parsing/settings.js";
import { restore } from "./restore.js";

export const client: Client = {
  name: "Copilot CLI",
  resumeArguments: (sessionId) => ["copilot", `--resume=${sessionId}`],
  restore,
  plugin: pluginInSettings("copilot"),
};
