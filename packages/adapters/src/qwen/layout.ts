import type { ReadEvent } from "../contract.js";
import { jsonFacts } from "../parsing/documents.js";
import { stringOf } from "../parsing/fields.js";
import type { StreamIdentity } from "../stream.js";

const FOLDER = /^projects(?:\/[^/]+(?:\/chats(?:\/archive)?|\/subagents(?:\/[^/]+)?)?)?$/;
const CHAT = /^projects\/[^/]+\/chats\/(?:archive\/)?([\w-]+)\.jsonl$/;
const AGENT = /^projects\/[^/]+\/subagents\/([^/]+)\/agent-([\w-]+)\.(jsonl|meta\.json)$/;

/** Whether a path below `~/.qwen` holds history, or may lead to some. */
export function accepts(segments: readonly string[], isDirectory: boolean): boolean {
  const path = segments.join("/");
  return isDirectory ? FOLDER.test(path) : CHAT.test(path) || AGENT.test(path);
}

/** What an accepted file holds, by its path alone. */
export function identify(_root: string, segments: readonly string[]): StreamIdentity[] {
  const path = segments.join("/");
  const chat = CHAT.exec(path)?.[1];
  if (chat) return [{ sessionId: chat, role: "main", format: "lines" }];
  const [, sessionId, agentId, extension] = AGENT.exec(path) ?? [];
  if (!sessionId) return [];
  return extension === "jsonl"
    ? [{ sessionId, role: `agent/${agentId}`, format: "lines" }]
    : [{ sessionId, role: `side/agents/${agentId}`, format: "json" }];
}

/** Reads the file that describes a sub-agent. */
export function readDocument({ role }: StreamIdentity, text: string): ReadEvent[] {
  return jsonFacts(text, role.slice("side/agents/".length), (meta) => ({
    parentToolCallId: stringOf(meta.toolUseId),
    parentAgentId: stringOf(meta.parentAgentId),
    agentType: stringOf(meta.agentType),
    agentStatus: stringOf(meta.status),
    description: stringOf(meta.description),
    isBackground: meta.isBackgrounded === true || undefined,
    model: stringOf(meta.model),
  }));
}

/** The client does not look for a session among those that it has archived. */
export function resumeWarning(_sessionId: string, path: string): string | undefined {
  return /[\\/]chats[\\/]archive[\\/][^\\/]+$/.test(path)
    ? "Qwen Code has archived this session. Unarchive it there first."
    : undefined;
}
