import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { createRedactor } from "@backtrail/redact";
import { createEvent } from "@backtrail/schema";
import { machineOf, Tombstones } from "@backtrail/schema/log";
import type { FolderSettings } from "./data-folder.js";

/** Audit events have a log of their own, so that a sync can tell them from news. */
export const AUDIT_LOG = "audit.jsonl";

/** Records that history was taken out, brought in or changed. `details` hold ids, paths and counts, never content. */
export function audit(
  { env, paths, config }: FolderSettings,
  action: "export" | "import" | "restore" | "sync" | "backup" | "forget" | "redact",
  summary: string,
  details: Record<string, unknown> = {},
): void {
  const event = createEvent({ ...details, type: `audit_${action}`, summary, salience: 0 });
  const line = Tombstones.read(env).maskJson(
    createRedactor(config.redaction).redactJson(JSON.stringify(event)),
  );
  const file = join(paths.data, "events", machineOf(env).id, AUDIT_LOG);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  appendFileSync(file, `${line}\n`, { mode: 0o600 });
}
