import type { EditableRecord, RestoreChanges, Restorer } from "../client.js";
import { fieldsOf, isMasked, pathSegments, replaceStrings } from "../restoring/editing.js";
import { lacking, mend } from "./offsets.js";

const DATED_NAME = /^rollout-(\d{4})-(\d\d)-(\d\d)T[\w-]+\.jsonl$/;
const INSTRUCTIONS = [
  "base_instructions",
  "instructions",
  "developer_instructions",
  "user_instructions",
  "dynamic_tools",
];
const PERMISSIONS = [
  "permission_profile",
  "active_permission_profile",
  "file_system_sandbox_policy",
  "collaboration_mode",
];

export const restore: Restorer = {
  lacking,
  mend,

  segmentsOf(stream, _cwd, modifiedAt) {
    const { sessionId, role } = stream;
    // The list of titles serves all sessions, and is not ours to change.
    if (role.startsWith("side/")) return null;
    const ids = role.startsWith("agent/")
      ? role.slice("agent/".length)
      : sessionId + role.slice("main".length).replace("/", "_");
    const recorded =
      pathSegments(stream)
        .at(-1)
        ?.replace(/\.zst$/, "") ?? "";
    const time = new Date(modifiedAt).toISOString().slice(0, 19).replaceAll(":", "-");
    const name =
      DATED_NAME.test(recorded) && recorded.endsWith(`-${ids}.jsonl`)
        ? recorded
        : `rollout-${time}-${ids}.jsonl`;
    return ["sessions", ...(DATED_NAME.exec(name)?.slice(1) ?? []), name];
  },

  continuation(earlier) {
    let last = earlier.findLast(({ ordinal }) => ordinal !== undefined)?.ordinal;
    const hasHeader = earlier.some(({ type }) => type === "session_meta");
    return ({ type }) => {
      if (hasHeader && type === "session_meta") return null;
      return typeof last === "number" ? { ordinal: ++last } : undefined;
    };
  },

  editor: (changes) => (record) => {
    const body = fieldsOf(record.payload ?? record);
    const isSetting =
      record.type === "session_meta" || record.type === "turn_context" || record.type === undefined;
    if (isSetting || body.type === "thread_settings_applied") replaceStrings(body, changes.move);
    if (isSetting && changes.isImported) distrust(record.type, body, changes);
    if (Array.isArray(body.replacement_history))
      body.replacement_history = body.replacement_history.filter(
        (item) => !isUnusable(fieldsOf(item), changes),
      );
    if (!isUnusable(record.type === "world_state" ? record : body, changes)) return record;
    if (record.ordinal === undefined) return null;
    // Numbered records may have no gap, so one that says nothing takes its place.
    const { timestamp, ordinal } = record;
    return { timestamp, ordinal, type: "event_msg", payload: { type: "token_count", info: null } };
  },
};

/** Without the stored state and settings, Codex gives the model this machine's own instructions. */
function isUnusable(item: EditableRecord, changes: RestoreChanges): boolean {
  if (item.type === "reasoning" && isMasked(item.encrypted_content)) changes.droppedThinking++;
  else if (changes.isImported && instructs(item)) changes.droppedInstructions++;
  else return false;
  return true;
}

function instructs({ role, type }: EditableRecord): boolean {
  return (
    role === "developer" || role === "system" || type === "world_state" || type === "thread_settings_applied"
  );
}

function distrust(type: unknown, settings: EditableRecord, changes: RestoreChanges): void {
  const stored = [...INSTRUCTIONS, ...PERMISSIONS].filter((name) => settings[name]);
  for (const name of stored) delete settings[name];
  if (stored.length > 0) changes.droppedInstructions++;
  if (type === "turn_context")
    Object.assign(settings, { approval_policy: "on-request", sandbox_policy: { type: "read-only" } });
}
