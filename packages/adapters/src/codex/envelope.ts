import { isObject, objectOf, stringOf } from "../parsing/fields.js";
import type { TranscriptRecord } from "../stream.js";

/** A record's kind and body. The first generation of rollouts wrote bodies bare. */
export function unwrap(record: TranscriptRecord): { kind: unknown; body: TranscriptRecord } {
  if (isObject(record.payload)) return { kind: record.type, body: record.payload };
  if (record.record_type !== undefined) return { kind: "state", body: record };
  if (record.type === undefined && stringOf(record.id)) return { kind: "session_meta", body: record };
  return { kind: "bare_item", body: record };
}

/** What `session_meta` says of the thread that spawned this one, if any did. */
export function spawnOf(meta: TranscriptRecord): { parentId: string; spawn: TranscriptRecord } | undefined {
  const spawn = objectOf(objectOf(objectOf(meta.source).subagent).thread_spawn);
  const parentId = stringOf(meta.parent_thread_id ?? spawn.parent_thread_id);
  return parentId === undefined || parentId === meta.id ? undefined : { parentId, spawn };
}
