import type { Database } from "../sqlite/database.js";
import { readMeta, writeMeta } from "../tables/meta.js";
import { findStretch } from "./sorted.js";

/** A span's fields. Times are epoch seconds, and 0 stands for a part without one. */
export const Span = { first: 0, session: 1, earliest: 2, latest: 3 } as const;
export const SPAN_FIELDS = 4;

/** Stretches of consecutive part ids that belong to one session. Session 0 stands for the event logs. */
export class Spans {
  /** Each span's fields, and room for more. */
  fields: Uint32Array;
  count: number;

  constructor(database: Database) {
    const blob = readMeta<Uint8Array>(database, "spans") ?? new Uint8Array();
    this.count = blob.length / (SPAN_FIELDS * 4);
    this.fields = new Uint32Array((this.count + 1) * SPAN_FIELDS);
    new Uint8Array(this.fields.buffer).set(blob);
  }

  /** The offset in `fields` of a part's span. */
  find(part: number): number {
    // A writer asks mostly about the part that it has just added.
    const last = (this.count - 1) * SPAN_FIELDS;
    return part >= (this.fields[last] ?? Infinity)
      ? last
      : findStretch(this.fields, this.count, SPAN_FIELDS, part);
  }

  sessionOf(part: number): number {
    return this.fields[this.find(part) + Span.session] as number;
  }

  /** Records a part, whose id is above all others. */
  add(part: number, session: number): void {
    const end = this.count * SPAN_FIELDS;
    if (end > 0 && this.fields[end - SPAN_FIELDS + Span.session] === session) return;
    if (end + SPAN_FIELDS > this.fields.length) {
      const grown = new Uint32Array(this.fields.length * 2);
      grown.set(this.fields);
      this.fields = grown;
    }
    this.fields.set([part, session, 0xffffffff, 0], end);
    this.count++;
  }

  /** Makes a part's span take in its time. */
  widen(part: number, time: number): void {
    const span = this.find(part);
    this.fields[span + Span.earliest] = Math.min(this.fields[span + Span.earliest] as number, time);
    this.fields[span + Span.latest] = Math.max(this.fields[span + Span.latest] as number, time);
  }

  save(database: Database): void {
    if (this.count > 0) {
      writeMeta(database, "spans", new Uint8Array(this.fields.buffer, 0, this.count * SPAN_FIELDS * 4));
    }
  }
}
