import type { SourceCursor, StreamIdentity } from "@backtrail/adapters";

/** A client's file that is new or has changed. */
export interface ChangedSource {
  path: string;
  stream: StreamIdentity;
  /** Needed for a stream that its adapter assembles. */
  provider?: string;
  size: number;
  modifiedAt: number;
}

/** Lines that were indexed without being archived, and how to read them again. */
export interface BorrowedLines {
  file: string;
  frame: number;
  generation: number;
  source: ChangedSource;
  cursor: SourceCursor | null;
}
