import { BacktrailError } from "@backtrail/schema";
import { isLaterVersion } from "@backtrail/schema/files";
import type { Tombstone } from "@backtrail/schema/log";
import type { TranscriptFormat, TranscriptRecord } from "../folder/transcript-format.js";
import { sha256 } from "../sha256.js";

export const TRACE_VERSION = 1;
const HASH_LENGTH = 8;

/** A turn's place by the client's own counter, when it started, and whether it was undone. */
export type TurnPosition = [position: number, startedAt: number | null, undone: number];

/** Hashes of a forgotten session's records, by which they are recognised in a fork or when it is resumed. */
export interface Trace {
  event_id: string;
  type: "tombstone_trace";
  timestamp: string;
  tombstone_version: number;
  provider: string;
  forgotten: string;
  /** Sessions that it descends from, which are never touched. */
  ancestors: string[];
  /** Its descendants at the time. */
  forks: string[];
  /** Hashes of its own records and messages, sorted and joined. */
  own: string;
  /** Hashes of the ids that it inherited. They only show that a session is related. */
  inherited: string;
  titles: NonNullable<Tombstone["text"]>[];
  /** Its turns' positions, for forks that point at those turns instead of copying them. */
  turns: TurnPosition[];
  /** The first and last time of its records, which its copies keep. Absent in early traces. */
  span?: [from: number, to: number];
  /** If it may be resumed: hashes of the side files and recent records that were held, sorted and joined. */
  held?: string;
  /** If it may be resumed: how many of its first turns are forgotten. */
  turnCount?: number;
}

export function parseTraces(text: string, file: string): Trace[] {
  return text.split("\n").flatMap((line, index) => {
    if (!line.trim()) return [];
    let trace: Partial<Trace> = {};
    try {
      trace = Object(JSON.parse(line.trim()));
    } catch {
      // Reported below.
    }
    if (isLaterVersion(trace.tombstone_version, TRACE_VERSION))
      throw new BacktrailError("newer_format", `${file} was written by a newer release. Upgrade Backtrail.`);
    if (isTrace(trace)) return trace;
    throw new BacktrailError(
      "damaged_file",
      `Line ${index + 1} of ${file} is damaged. It keeps a forgotten session out of its forks: copy the file from another machine, or delete the line.`,
    );
  });
}

function isTrace(trace: Partial<Trace>): trace is Trace {
  const { event_id: id, provider, forgotten, own, inherited, ancestors, forks, titles, turns } = trace;
  return (
    [id, provider, forgotten, own, inherited].every((field) => typeof field === "string") &&
    typeof (trace.held ?? "") === "string" &&
    typeof (trace.turnCount ?? 0) === "number" &&
    (trace.span === undefined || (Array.isArray(trace.span) && trace.span.every(Number.isFinite))) &&
    [ancestors, forks].every(Array.isArray) &&
    Array.isArray(turns) &&
    turns.every((turn) => Array.isArray(turn) && typeof turn[0] === "number") &&
    Array.isArray(titles) &&
    titles.every(
      (title) => title?.length > 0 && typeof title.salt === "string" && typeof title.hash === "string",
    )
  );
}

/** 48 bits of a hash. */
function traceHash(text: string): string {
  return sha256(text).toString("base64url").slice(0, HASH_LENGTH);
}

export function idHashOf(adapter: TranscriptFormat, record: TranscriptRecord): string | null {
  const id = adapter.idOf(record);
  return id === null ? null : traceHash(id);
}

/** For a record without an id: the hash of what a copy leaves unchanged, salted with the forgotten session's id. */
export function contentHashOf(adapter: TranscriptFormat, record: TranscriptRecord, salt: string): string {
  const { sessionId, ordinal, timestamp, ...rest } = record;
  return traceHash(JSON.stringify([salt, rest, adapter.globalKeys ? timestamp : null]));
}

/** For a copy that got new ids: the hash of the key that its adapter gives to a part and to all copies of it. */
export function keyHashOf(key: number, salt: string): string {
  return traceHash(`${salt}\n${key}`);
}

/** A part's key with its time. Unrelated sessions can share a key, but only a copy shares both. */
export function datedKeyHashOf(key: number, time: number, salt: string): string {
  return keyHashOf(key, `${salt} ${time}`);
}

export function messageHashOf(text: string, salt: string): string {
  return traceHash(`${salt} ${text.trim()}`);
}

/** Of a record's id and time, which neither redaction nor masking changes. */
export function timeHashOf(adapter: TranscriptFormat, record: TranscriptRecord, time: number): string {
  return traceHash(`${adapter.idOf(record)} at ${time}`);
}

export function roleHashOf(role: string): string {
  return traceHash(`role ${role}`);
}

/** The id of the tombstone that a trace was written together with. */
export function tombstoneIdOf({ event_id: id }: Trace): string {
  return id.slice(0, id.lastIndexOf("-"));
}

/** One client's traces, by what shows a session to be related to them. */
export class TraceLookup {
  readonly list: readonly Trace[];
  readonly #byId = new Map<string, Trace[]>();
  #byHash: Map<string, Trace[]> | undefined;
  /** How many more times asking every trace is cheaper than listing all hashes. */
  #searchesLeft: number;

  constructor(list: readonly Trace[]) {
    this.list = list;
    for (const trace of list)
      for (const id of [trace.forgotten, ...trace.forks]) addTo(this.#byId, id, trace);
    this.#searchesLeft =
      list.reduce((sum, { own, inherited }) => sum + own.length + inherited.length, 0) /
      HASH_LENGTH /
      list.length;
  }

  /** Those of this session, and of its ancestors at the time. */
  naming(sessionId: string): readonly Trace[] {
    return this.#byId.get(sessionId) ?? [];
  }

  holding(hash: string): readonly Trace[] {
    if (this.#searchesLeft-- > 0)
      return this.list.filter(({ own, inherited }) => hasHash(own, hash) || hasHash(inherited, hash));
    if (!this.#byHash) {
      this.#byHash = new Map();
      for (const trace of this.list) {
        const hashes = trace.own + trace.inherited;
        for (let at = 0; at < hashes.length; at += HASH_LENGTH)
          addTo(this.#byHash, hashes.slice(at, at + HASH_LENGTH), trace);
      }
    }
    return this.#byHash.get(hash) ?? [];
  }
}

function addTo(lists: Map<string, Trace[]>, key: string, trace: Trace): void {
  if (!lists.get(key)?.push(trace)) lists.set(key, [trace]);
}

export function packHashes(hashes: Iterable<string>): string {
  return [...hashes].sort().join("");
}

export function hasHash(packed: string, hash: string): boolean {
  for (let low = 0, high = Math.floor(packed.length / HASH_LENGTH); low < high; ) {
    const middle = (low + high) >>> 1;
    const found = packed.slice(middle * HASH_LENGTH, (middle + 1) * HASH_LENGTH);
    if (found === hash) return true;
    if (found < hash) low = middle + 1;
    else high = middle;
  }
  return false;
}
