import type { Part, ThreadFacts, Usage } from "@backtrail/schema";
import type { SqliteReader } from "./claude-mem/model.js";
import type { Client } from "./client.js";
import type { StreamIdentity, TranscriptRecord } from "./stream.js";

/** Opens a client's SQLite database, for reading only. */
export type OpenDatabase = (path: string) => SqliteReader;

/** A part, with its place in the conversation. */
export interface PartEvent {
  type: "part";
  part: Part;
  /** Where `decode` puts this part, given the same record. */
  slot: number;
  /** Null on the main thread. */
  agentId: string | null;
  /** Counts from 0 for each thread of this file. -1 for a side file's part, whose caller places it. */
  turn: number;
  /** The provider's id of the record, if it has one. */
  recordId: string | null;
  /** A 48-bit hash, equal for copies of this part in forks and rewritten files, and distinct within a file. */
  key: number;
  /**
   * A 48-bit hash that another session has only if one is a copy of the other. It links the forks of a client that
   * has no `globalKeys` and names no parent. One in each turn of the main thread is enough.
   */
  copyKey?: number;
  /** Epoch milliseconds. A record without a time takes the last one before it. */
  timestamp: number | null;
  /** On a compaction's summary: who asked for it. Codex does not record that. */
  trigger?: "auto" | "manual";
}

/** Precedes the first part of each turn. */
export interface TurnEvent {
  type: "turn";
  agentId: string | null;
  turn: number;
  /** The provider's own counter at the turn's start, which `ThreadFacts.continues` refers to. */
  position: number | null;
  gitBranch: string | null;
  model: string | null;
  /** The transcript marks this turn as made here, so that an equal key elsewhere is no proof of a copy. */
  own: boolean;
}

/** Amends a turn already begun. */
export interface TurnUpdateEvent {
  type: "turnUpdate";
  agentId: string | null;
  turn: number;
  /** False revives a turn whose branch the user went back to. */
  abandoned?: boolean;
  model?: string;
  /** Sent when the turn began before any record named its branch. */
  gitBranch?: string;
  durationMs?: number;
}

/** The tokens of one model call. Of events with one key, the one with the most output counts. */
export interface UsageEvent extends Usage {
  type: "usage";
  agentId: string | null;
  /** Always a turn already begun. */
  turn: number;
  /** A 48-bit hash, equal for copies in forks. */
  key: number;
  timestamp: number | null;
}

/** Facts that are new or changed. Later values replace earlier ones. */
export interface FactsEvent {
  type: "facts";
  agentId: string | null;
  facts: ThreadFacts;
}

/** Content that could not be read. Known boilerplate is dropped without one. */
export interface SkippedEvent {
  type: "skipped";
  /** `invalid-json`, `oversized-line`, `malformed-record`, `warmup-agent` or `unknown-record:<type>`. */
  reason: string;
}

/** Withdraws an earlier part of this file, because a later record carries it better. */
export interface RetractEvent {
  type: "retract";
  key: number;
}

/** What reading a transcript yields. */
export type ReadEvent =
  PartEvent | TurnEvent | TurnUpdateEvent | UsageEvent | FactsEvent | SkippedEvent | RetractEvent;

/** Follows one file, record by record. */
export interface RecordParser {
  /** Never throws: a record of the wrong shape yields a `skipped` event. */
  push(record: TranscriptRecord): ReadEvent[];
  /** Everything needed to go on with the next record, in this or another process. */
  save(): string;
}

/** What `forget` must know of a client's records, beyond what most formats share. */
export interface RecordFields {
  /** With `globalKeys`, the first of these that a record has is its id. Tombstones depend on it: never change it. */
  ids?: readonly string[];
  /** Fields that place a record in its conversation, besides its type, role, id, session and time. Never masked. */
  links?: readonly string[];
  /** Fields whose keys can be content too, such as file names. They are emptied. */
  freeForm?: readonly string[];
  /** The `type` of the record that opens a file. It stays when turns are forgotten. */
  opening?: string;
  /** The session that a record was first written in, where its `sessionId` does not tell. Never throws. */
  sessionOf?(record: TranscriptRecord): unknown;
  /** True if nothing tells a copied session from its original. Forgetting one then leaves the other whole. */
  guessesParent?: boolean;
}

/** Reads one client's files. Never writes to them. */
export interface TranscriptAdapter {
  /** Stored with every session, so renaming it needs a migration. */
  readonly id: string;
  /** True when record ids are unique everywhere, so that a shared key alone shows a fork. */
  readonly globalKeys: boolean;
  /** The variable that holds the calling session's id in a shell that the client started. Empty if none does. */
  readonly sessionVariable: string;
  /** The client's folder, for an environment and a home directory. `platform` is by default `process.platform`. */
  root(env: Readonly<Record<string, string | undefined>>, home: string, platform?: string): string;
  /**
   * More folders of the same layout, such as those of an editor's variants. They need not exist, and may repeat
   * `root`. Every command calls this, so it should read nothing from disk.
   */
  otherRoots?(env: Readonly<Record<string, string | undefined>>, home: string, platform: string): string[];
  /**
   * True when the roots hold much besides history, as an editor's folder does. `forget` then looks for what is left
   * only in accepted files, and `doctor` does not list a root without sessions.
   */
  readonly sharesRoot?: boolean;
  /** Whether to enter a folder or read a file, given its path below the root as segments. No I/O. */
  accepts(segments: readonly string[], isDirectory: boolean): boolean;
  /** What an accepted file holds. It may read the file's start; empty when that cannot be told yet. */
  identify(root: string, segments: readonly string[], openDatabase?: OpenDatabase): StreamIdentity[];
  /**
   * The file or folder to identify in place of an accepted file that is only a piece of it, as a write-ahead log
   * is of its database. No I/O.
   */
  ownerOf?(segments: readonly string[]): string[] | undefined;
  /**
   * The lines of an `assembled` stream, each a JSON object without a line break. Only these are archived. While a
   * session grows they should only be added to: a change to an earlier one counts as a rewrite of the whole.
   */
  assemble?(path: string, stream: StreamIdentity, openDatabase?: OpenDatabase): Iterable<string>;
  /** Where a main transcript has been moved, if its session no longer belongs to `cwd`. It may read the whole file. */
  movedTo?(path: string, cwd: string): string | undefined;
  /**
   * Every folder that the session of a main transcript was given, if it can have several. Excluding one excludes it.
   * Null when their list cannot be found.
   */
  foldersOf?(path: string): string[] | null;
  /** A parser for a `lines` stream: a new one, or one that goes on from `saved`. */
  createParser(stream: StreamIdentity, saved?: string): RecordParser;
  /**
   * Every part that one record holds, repeats of other records included. It needs no other record,
   * so that one part can be fetched from the middle of a large file. Never throws.
   */
  decode(record: TranscriptRecord): Part[];
  /** Reads a `json` or `text` snapshot: facts, or spilled output as one `toolResult` part. Never throws. */
  readDocument(stream: StreamIdentity, text: string): ReadEvent[];
  /** Indexing applies `forget` to every new record, so these are not loaded on demand. */
  readonly fields?: RecordFields;
  /** What resume, restore, doctor and the imports need. Only they call it, so it can import its code then. */
  loadClient?(): Promise<Client>;
}
