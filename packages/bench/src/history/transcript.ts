import { closeSync, mkdirSync, openSync, utimesSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import type { SessionDraft } from "./story.js";

/** A JSONL file whose bytes count towards `session`, and which is dated by its last record. */
export function openTranscript(
  path: string,
  session: SessionDraft,
): { write(record: object): void; close(): void } {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, "w");
  return {
    write(record) {
      session.bytes += writeSync(file, `${JSON.stringify(record)}\n`);
    },
    close() {
      closeSync(file);
      utimesSync(path, new Date(session.clock), new Date(session.clock));
    },
  };
}
