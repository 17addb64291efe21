import type { EditableRecord, RestoreChanges, Restorer } from "../client.js";
import { fieldsOf, isMasked, pathSegments, replaceStrings } from "../restoring/editing.js";
import { folderOf } from "./directory.js";

/**
 * The side files that are restored. A team's files are not, because a team ends with its process and must not
 * restart.
 */
const SIDE_FILES = /^side\/(?:tool-results\/.+|custom-title\.json|agent-.+\.meta\.json)$/;
const LINKS = ["parentUuid", "logicalParentUuid", "leafUuid", "compactMetadata"];

export const restore: Restorer = {
  segmentsOf(stream, cwd) {
    const { sessionId, role } = stream;
    const folder = ["projects", folderOf(cwd)];
    if (role === "main") return [...folder, `${sessionId}.jsonl`];
    if (!role.startsWith("agent/") && !SIDE_FILES.test(role)) return null;
    const name = role.startsWith("agent/")
      ? `agent-${role.slice("agent/".length)}.jsonl`
      : role.slice("side/".length);
    if (!name.startsWith("agent-")) return [...folder, sessionId, ...name.split("/")];
    const recorded = pathSegments(stream);
    const nested = recorded.includes("subagents")
      ? recorded.slice(recorded.lastIndexOf("subagents") + 1, -1)
      : [];
    return [...folder, sessionId, "subagents", ...nested, name];
  },

  continuation(earlier) {
    const known = new Set(earlier.map(({ uuid }) => uuid));
    let last = earlier.findLast(({ uuid }) => uuid)?.uuid;
    return ({ uuid, parentUuid, logicalParentUuid }) => {
      if (!uuid) return undefined;
      const isLoose = !logicalParentUuid && !(parentUuid && known.has(parentUuid));
      const change = isLoose ? { parentUuid: last } : undefined;
      known.add(uuid);
      last = uuid;
      return change;
    };
  },

  editor(changes) {
    // The client reads a conversation by following its chain, so what hung from a dropped record moves up.
    const dropped = new Map<unknown, unknown>();
    return (record) => {
      const kept = fieldsOf(fieldsOf(record.compactMetadata).preservedMessages);
      for (const [name, ids] of Object.entries(kept))
        if (Array.isArray(ids)) kept[name] = ids.filter((id) => !dropped.has(id));
      replaceStrings(record, (id) => (dropped.has(id) ? dropped.get(id) : id), LINKS);
      replaceStrings(record, changes.move, ["cwd", "relocatedCwd"]);
      if (!isUntrusted(record, changes) && !losesAllContent(record, changes)) return record;
      if (typeof record.uuid === "string") dropped.set(record.uuid, record.parentUuid ?? null);
      return null;
    };
  },
};

/** The client sends a stored prompt again as its own. The request log holds copies of it. */
function isUntrusted({ type, attachment }: EditableRecord, changes: RestoreChanges): boolean {
  const instructs =
    fieldsOf(attachment).type === "prompt_snapshot" || /^(?:api-request|permission-mode)/.test(String(type));
  if (changes.isImported && instructs) changes.droppedInstructions++;
  return changes.isImported && instructs;
}

/** Takes out the thinking whose signature no longer holds. */
function losesAllContent(record: EditableRecord, changes: RestoreChanges): boolean {
  const message = fieldsOf(record.message);
  if (record.type !== "assistant" || !Array.isArray(message.content)) return false;
  const isBroken = (block: EditableRecord) =>
    (block.type === "redacted_thinking" || (block.type === "thinking" && Boolean(block.signature))) &&
    isMasked(block);
  const content = message.content.filter((block) => !isBroken(fieldsOf(block)));
  const lost = message.content.length - content.length;
  changes.droppedThinking += lost;
  message.content = content;
  return lost > 0 && content.length === 0;
}
