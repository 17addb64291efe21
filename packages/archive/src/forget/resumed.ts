import { parseLine } from "@backtrail/schema";
import type { Cutoff } from "@backtrail/schema/log";
import { type Lines, mapRecords, recordsOf, timesOf } from "../folder/lines.js";
import type { StreamKind, TranscriptFormat, TranscriptRecord } from "../folder/transcript-format.js";
import { contentHashOf, hasHash, idHashOf, roleHashOf, type Trace, timeHashOf } from "./traces.js";

/** A cutoff, with the trace of the session that was written with it. */
type TracedCutoff = Cutoff & { trace?: Trace };

/**
 * Tells a session's forgotten turns from those that were added since. A record is forgotten if the forgetting
 * machine held it, or if it is older than a cutoff. A time alone would not do, since clocks disagree.
 */
export class ResumedSession {
  readonly #adapter: TranscriptFormat | undefined;
  readonly #cutoffs: readonly TracedCutoff[];

  constructor(adapter: TranscriptFormat | undefined, cutoffs: readonly TracedCutoff[]) {
    this.#adapter = adapter;
    this.#cutoffs = cutoffs;
  }

  /** Whether a stream holds anything that is not forgotten. */
  hasLaterContent({ role, format }: StreamKind, lines: Lines, modifiedAt: number): boolean {
    const adapter = this.#adapter;
    if (this.#cutoffs.some(({ until }) => modifiedAt < until)) return false;
    if (!adapter) return this.#cutoffs.every(({ span }) => modifiedAt > (span?.[1] ?? 0));
    if (format !== "lines") {
      // A trace that lists no side files stands for all of them.
      return !this.#cutoffs.some(
        ({ trace }) => trace && (trace.held === undefined || hasHash(trace.held, roleHashOf(role))),
      );
    }
    for (const [record] of recordsOf(lines)) {
      const isLater = this.#ageOf(adapter, record) === "later" && !this.#hasForgottenContent(adapter, record);
      if (isLater && adapter.decode(record).length > 0) return true;
    }
    return false;
  }

  /** Makes the function that replaces the forgotten records in a stream's frames by placeholders. */
  filter({ format }: StreamKind, lines: Lines): ((content: Buffer, firstLine: number) => Buffer) | null {
    const adapter = this.#adapter;
    if (!adapter || format !== "lines") return null;
    let resumedAt: number | undefined;
    const isForgotten = (record: TranscriptRecord, line: number) => {
      const age = this.#ageOf(adapter, record);
      if (age === "forgotten") return true;
      if (age === "later" && !this.#hasForgottenContent(adapter, record)) return false;
      resumedAt ??= this.#firstLaterLine(adapter, lines);
      return line < resumedAt;
    };
    return (content, firstLine) =>
      mapRecords(content, (line, index) => {
        const record = parseLine(line);
        if (typeof record !== "string") {
          const isKept = adapter.isOpening(record) || !isForgotten(record, firstLine + index);
          return isKept ? line : JSON.stringify(adapter.placeholderFor(record));
        }
        // A torn line has no timestamp, so it goes if it stands before the point where the session was resumed.
        resumedAt ??= this.#firstLaterLine(adapter, lines);
        return firstLine + index < resumedAt ? "" : line;
      });
  }

  #firstLaterLine(adapter: TranscriptFormat, lines: Lines): number {
    let hasForgotten = false;
    for (const [record, line] of recordsOf(lines)) {
      const age = this.#hasForgottenContent(adapter, record) ? "forgotten" : this.#ageOf(adapter, record);
      if (age === "later") return hasForgotten ? line : 0;
      hasForgotten ||= age === "forgotten";
    }
    return Infinity;
  }

  #ageOf(adapter: TranscriptFormat, record: TranscriptRecord): "forgotten" | "later" | "unknown" {
    const times = timesOf(adapter, record);
    if (times.length === 0) return "unknown";
    const isForgotten = (time: number) =>
      this.#cutoffs.some(({ until, span, trace }) => {
        if (time < until) return true;
        if (!trace) return span !== undefined && time >= span[0] && time <= span[1];
        if (trace.held !== undefined) return hasHash(trace.held, timeHashOf(adapter, record, time));
        return hasHash(trace.own, idHashOf(adapter, record) ?? "");
      });
    return times.some(isForgotten) ? "forgotten" : "later";
  }

  /**
   * Version 1 knows a record without an id only by its content, which a later record may repeat. That is needed only
   * for a project, whose sessions may hold times after the tombstone's.
   */
  #hasForgottenContent(adapter: TranscriptFormat, record: TranscriptRecord): boolean {
    return this.#cutoffs.some(
      ({ tombstone, trace }) =>
        tombstone.projects &&
        trace &&
        trace.held === undefined &&
        hasHash(trace.own, contentHashOf(adapter, record, trace.forgotten)),
    );
  }
}
