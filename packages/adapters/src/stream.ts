/** One JSON line of a transcript, parsed but not validated. */
export type TranscriptRecord = Readonly<Record<string, unknown>>;

/** Names what a file holds. Moving or compressing the file does not change it. */
export interface StreamIdentity {
  /** For a sub-agent or side file, the top-level session that it belongs to. */
  sessionId: string;
  /** `main`, `main/<id>` for a later file of the same thread, `agent/<id>` or `side/<name>`. */
  role: string;
  /** `lines` is JSONL that mostly grows. The others are snapshots, read whole. */
  format: "lines" | "json" | "text" | "binary";
  /** This session's share of a file that serves many, such as a list of titles. Stands in for the file. */
  excerpt?: string;
  /** On a `lines` stream that is no JSONL file. The adapter's `assemble` gives its lines. */
  assembled?: {
    /** When the session last changed, in epoch milliseconds. */
    modifiedAt: number;
    /** Roughly its bytes, for progress. */
    size: number;
    /** Differs whenever its lines do. It spares reading the unchanged sessions of a changed database. */
    revision?: string;
    /** Its lines may leave out a reply that is still being written, and so grow although the file does not. */
    isUnderway?: boolean;
  };
}
