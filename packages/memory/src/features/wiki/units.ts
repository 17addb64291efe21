import { existsSync } from "node:fs";
import { BacktrailError } from "@backtrail/schema";
import type { SessionRecord, TurnRecord } from "@backtrail/store";
import type { Document } from "@backtrail/wiki";
import { documentAt } from "@backtrail/wiki";
import type { View } from "../../core/workspace.js";
import { findTarget } from "../../read/sessions/resolve.js";
import { isTalk, ownTurns } from "./sessions.js";

/** What is ingested as one: a session, by its id, or a Markdown file or folder, by its absolute path. */
export type IngestUnit = { name: string } & ({ session: SessionRecord } | { document: Document });

export function resolveUnit(view: View, documents: readonly Document[], name: string): IngestUnit {
  const looksLikePath = !name.includes("://") && /[/\\]|\.(?:md|markdown)$/i.test(name);
  const session = looksLikePath ? undefined : findTarget(view, name)?.session;
  if (session) return { name: session.sessionId, session };
  const document = documentAt(documents, name);
  if (document) return { name: document.path, document };
  const cause = existsSync(name)
    ? `${name} is no Markdown file with text, and no dated folder of them`
    : `Unit not found: ${name}`;
  throw new BacktrailError(
    "unit_not_found",
    `${cause}. \`backtrail wiki pending\` lists the units, also of a path.`,
  );
}

/** A session's cursor is `<turn>.<parts>`: the last turn that was read, and how much of it there was. */
export function cursorAfter({ snapshot }: View, turn: TurnRecord): string {
  return `${turn.number}.${snapshot.turns.parts(turn).length}`;
}

export function parseCursor(cursor: string | undefined): { turn: number; parts: number } | null {
  const [, turn, parts] = /^(\d+)\.(\d+)$/.exec(cursor ?? "") ?? [];
  return turn ? { turn: Number(turn), parts: Number(parts) } : null;
}

/** The turns after a cursor. A turn that was read while it ran comes again, if more was said in it. */
export function pendingTurns(view: View, session: SessionRecord, cursor: string | undefined): TurnRecord[] {
  const done = parseCursor(cursor);
  const hasGrown = (turn: TurnRecord) =>
    view.snapshot.turns
      .parts(turn)
      .slice(done?.parts)
      .some((record) => isTalk(view.parts.read(record)));
  return ownTurns(view, session).filter(
    (turn) => !done || turn.number > done.turn || (turn.number === done.turn && hasGrown(turn)),
  );
}
