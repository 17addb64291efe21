import { createHash } from "node:crypto";
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "@backtrail/ranking";
import type { LabelledDocument } from "./sets.js";

const CWD = "/home/dev/work";
/** Any other role is a speaker's name. */
const UNNAMED_ROLES = new Set(["user", "assistant", "report"]);

/** The uuid of a document's record, which a hit's ref carries as its anchor. */
export function recordIdOf(documentId: string): string {
  return uuidFrom(`record ${documentId}`);
}

/** Writes documents as Claude Code transcripts under `home`: a file for each session, a record for each document. */
export function writeTranscripts(home: string, documents: readonly LabelledDocument[]): void {
  const folder = join(home, ".claude", "projects", CWD.replaceAll("/", "-"));
  mkdirSync(folder, { recursive: true });
  for (const [session, turns] of groupBy(documents, (each) => each.session)) {
    const sessionId = uuidFrom(`session ${session}`);
    const lines = turns.map((turn, i) => {
      const previous = turns[i - 1];
      const message = messageOf(turn);
      const record = {
        parentUuid: previous ? recordIdOf(previous.id) : null,
        isSidechain: false,
        type: message.role,
        message,
        uuid: recordIdOf(turn.id),
        timestamp: new Date(turn.time).toISOString(),
        cwd: CWD,
        sessionId,
      };
      return `${JSON.stringify(record)}\n`;
    });
    const file = join(folder, `${sessionId}.jsonl`);
    writeFileSync(file, lines.join(""));
    const modified = new Date(Math.max(...turns.map(({ time }) => Date.parse(time))));
    utimesSync(file, modified, modified);
  }
}

function messageOf({ id, role, text }: LabelledDocument) {
  if (role !== "assistant")
    return { role: "user", content: UNNAMED_ROLES.has(role) ? text : `${role}: ${text}` };
  return { role, id: `msg_${recordIdOf(id)}`, content: [{ type: "text", text }], stop_reason: "end_turn" };
}

function uuidFrom(name: string): string {
  const hex = createHash("sha256").update(name).digest("hex");
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-a$4-$5");
}
