import type { StreamIdentity } from "@backtrail/adapters";
import type { Config } from "@backtrail/schema/log";
import type { BorrowedLines } from "../../core/parts/source.js";

/** What all jobs of a scan share. */
export interface ScanSetup {
  archive: string;
  data: string;
  redaction: Config["redaction"];
  pattern: RegExp;
}

/** One stream to scan. */
export interface ScanJob {
  /** The row of its session. */
  session: number;
  provider: string;
  file: string;
  stream: StreamIdentity;
  sourceBytes: number;
  /** Where each generation's lines start that were not archived. */
  borrowed: BorrowedLines[];
}

/** A line that matches. */
export interface LineMatch {
  generation: number;
  line: number;
  /** The positions of its parts that match. */
  slots: number[];
  /** The match and a little around it, by which copies of one text are known. */
  context: string;
  /** Only for a line none of whose parts match. */
  raw?: { snippet: string; matchCount: number };
}

export interface ScanResult {
  job: Pick<ScanJob, "session" | "file" | "stream" | "sourceBytes">;
  matches: LineMatch[];
  damagedFrames: number;
}

export type ScanTask = { name: "scan"; setup: ScanSetup; job: ScanJob; report: ScanResult };
