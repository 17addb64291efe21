import type { TranscriptAdapter } from "../contract.js";
import { stringOf } from "../parsing/fields.js";
import type { TranscriptRecord } from "../stream.js";
import { placeholderFor } from "./placeholder.js";

/** Stored tombstones hold hashes of these ids, so the list and its order must not change. */
const ID_FIELDS = ["uuid", "leafUuid", "messageId", "id"];
const VITAL_FIELDS = ["type", "role", "id", "uuid", "event_id", "sessionId", "session_id", "timestamp"];

/** What `forget` must know of a client's records, to find copies of them and to take out what they say. */
export interface RecordRules {
  /** The id that a record keeps in every copy, or that of the record that it describes. */
  idOf(record: TranscriptRecord): string | null;
  /** Whether a record opens a file. It describes the session itself, even where its id was copied from a parent. */
  isOpening(record: TranscriptRecord): boolean;
  /** The session that a record was first written in, if it says so. For an opening, the one that it opens. */
  sessionOf(record: TranscriptRecord): string | undefined;
  /** The fields that place a record in its conversation, which masking must not change. */
  vital: readonly string[];
  /** The record with all that was said and done replaced. It keeps its ids, and opens a turn if it did before. */
  placeholderFor(record: TranscriptRecord): TranscriptRecord;
  /** Whether a copied session cannot be told from its original. */
  guessesParent: boolean;
}

/** An adapter's `fields`, with the defaults. Without an adapter, the rules fit any JSON record, such as an event. */
export function recordRulesOf(adapter?: TranscriptAdapter): RecordRules {
  const { ids = ID_FIELDS, links = [], freeForm = [], opening, sessionOf } = adapter?.fields ?? {};
  return {
    idOf(record) {
      const field = adapter?.globalKeys ? ids.find((name) => (record[name] ?? null) !== null) : undefined;
      const id = field === undefined ? null : record[field];
      return typeof id === "string" ? id : null;
    },
    isOpening: ({ type }) => opening !== undefined && type === opening,
    sessionOf: (record) => stringOf(sessionOf?.(record) ?? record.sessionId),
    guessesParent: adapter?.fields?.guessesParent ?? false,
    vital: [...VITAL_FIELDS, ...links],
    placeholderFor: (record) =>
      placeholderFor(record, (each) => adapter?.decode(each) ?? [], { links, freeForm }),
  };
}
