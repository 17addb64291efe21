import type { Part, StreamDescriptor, ThreadFacts } from "@backtrail/schema";

/** One JSON line of a transcript. */
export type TranscriptRecord = Readonly<Record<string, unknown>>;

/** What a file of a session holds. */
export type StreamKind = Pick<StreamDescriptor, "sessionId" | "role" | "format">;

/** As much of what an adapter reads from a record as forgetting needs. */
export type RecordEvent =
  | { type: "part"; part: Part; key: number; timestamp: number | null }
  | { type: "turn"; agentId: string | null; turn: number; position: number | null; own: boolean }
  | { type: "facts"; agentId: string | null; facts: ThreadFacts }
  | { type: "usage"; input?: number; output?: number; timestamp: number | null }
  | { type: "turnUpdate" | "skipped" | "retract" };

/**
 * How one client's records are read. `@backtrail/adapters` has all of it, and describes each member: the first four
 * are an adapter's, and the rest come from `recordRulesOf`.
 */
export interface TranscriptFormat {
  globalKeys: boolean;
  createParser(stream: StreamKind): { push(record: TranscriptRecord): RecordEvent[] };
  decode(record: TranscriptRecord): Part[];
  readDocument(stream: StreamKind, text: string): RecordEvent[];
  idOf(record: TranscriptRecord): string | null;
  isOpening(record: TranscriptRecord): boolean;
  sessionOf(record: TranscriptRecord): string | undefined;
  guessesParent: boolean;
  vital: readonly string[];
  placeholderFor(record: TranscriptRecord): TranscriptRecord;
}

/** Gives a client's format, if it is known. */
export type Formats = (provider: string) => TranscriptFormat | undefined;
