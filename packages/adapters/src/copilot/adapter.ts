import { existsSync } from "node:fs";
import { join } from "node:path";
import type { TranscriptAdapter } from "../contract.js";
import { neverThrowing } from "../parsing/parser.js";
import type { StreamIdentity } from "../stream.js";
import { decodeCopilot } from "./decode.js";
import { CopilotParser } from "./parser.js";
import { readWorkspace } from "./workspace.js";

function accepts([top, entry, name, deeper]: readonly string[], isDirectory: boolean): boolean {
  if (top !== "session-state" || entry?.startsWith(".") || deeper !== undefined) return false;
  if (isDirectory) return name === undefined;
  return name === undefined
    ? (entry?.endsWith(".jsonl") ?? false)
    : name === "events.jsonl" || name === "workspace.yaml";
}

function identify(root: string, [, entry = "", name]: readonly string[]): StreamIdentity[] {
  if (name === "workspace.yaml") return [{ sessionId: entry, role: `side/${name}`, format: "text" }];
  const sessionId = name === undefined ? entry.slice(0, -".jsonl".length) : entry;
  // A flat log that the client has moved to a folder is stale, and would pass for a rewrite.
  if (name === undefined && existsSync(join(root, "session-state", sessionId, "events.jsonl"))) return [];
  return [{ sessionId, role: "main", format: "lines" }];
}

/** Reads GitHub Copilot CLI's folder: `$COPILOT_HOME`, else `~/.copilot`. */
export const copilotAdapter: TranscriptAdapter = {
  id: "copilot",
  globalKeys: true,
  sessionVariable: "COPILOT_AGENT_SESSION_ID",
  root: (env, home) => env.COPILOT_HOME || join(home, ".copilot"),
  accepts,
  identify,
  createParser: (stream, saved) => new CopilotParser(stream, saved),
  decode: neverThrowing(decodeCopilot),
  readDocument: (_stream, text) => readWorkspace(text),
  fields: { ids: ["id"], freeForm: ["toolArgs", "toolTelemetry"], opening: "session.start" },
  loadClient: async () => (await import("./client.js")).client,
};
