import { readFileSync } from "node:fs";
import { join } from "node:path";
import { jsonOf, objectOf, stringOf } from "../parsing/fields.js";
import { headRecords } from "../reading/head.js";
import type { StreamIdentity } from "../stream.js";

const AGENT_FILE = /^agent-(.+)\.(jsonl|meta\.json)$/;
const TEXT_FILE = /^[^.]+$|\.(txt|json|jsonl|md|log|csv|tsv|html|xml|ya?ml|diff|patch)$/i;

/** Whether a path below `~/.claude` holds history, or may lead to some. */
export function accepts(segments: readonly string[], isDirectory: boolean): boolean {
  const [top, , entry, area] = segments;
  const depth = segments.length;
  const name = segments.at(-1) ?? "";
  if (top === "teams" || top === "tasks") {
    if (isDirectory) return depth <= 2;
    return depth === 3 && (top === "teams" ? name === "config.json" : name.endsWith(".json"));
  }
  if (top !== "projects" || entry === "memory") return false;
  if (isDirectory) return depth <= 3 || area === "subagents" || area === "tool-results";
  if (depth <= 3) return depth === 3 && /.\.jsonl$/.test(name);
  if (depth === 4) return name === "custom-title.json";
  return area === "tool-results" || (area === "subagents" && AGENT_FILE.test(name));
}

/** What an accepted file holds. File and folder names win over the ids in records. */
export function identify(root: string, segments: readonly string[]): StreamIdentity[] {
  const [top, folder = "", entry = "", area] = segments;
  const name = segments.at(-1) ?? "";
  if (top !== "projects") {
    const sessionId = leadOf(root, folder);
    return sessionId ? [{ sessionId, role: `side/${segments.join("/")}`, format: "json" }] : [];
  }
  if (area === "tool-results") {
    const role = `side/${segments.slice(3).join("/")}`;
    return [{ sessionId: entry, role, format: TEXT_FILE.test(name) ? "text" : "binary" }];
  }
  const [, agentId, extension] = AGENT_FILE.exec(name) ?? [];
  if (area !== undefined && extension !== "jsonl")
    return [{ sessionId: entry, role: `side/${name}`, format: "json" }];
  if (agentId === undefined)
    return [{ sessionId: name.slice(0, -".jsonl".length), role: "main", format: "lines" }];
  const sessionId = area === undefined ? recordedSession(join(root, ...segments)) : entry;
  return sessionId ? [{ sessionId, role: `agent/${agentId}`, format: "lines" }] : [];
}

/** Old sub-agent files lie beside the sessions, and only their records name the parent. */
function recordedSession(path: string): string | undefined {
  for (const record of headRecords(path)) {
    const sessionId = stringOf(record.sessionId);
    if (sessionId) return sessionId;
  }
  return undefined;
}

function leadOf(root: string, team: string): string | undefined {
  try {
    return stringOf(
      objectOf(jsonOf(readFileSync(join(root, "teams", team, "config.json"), "utf8"))).leadSessionId,
    );
  } catch (error) {
    // A session without a team keeps task lists too.
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
