import type { Database } from "../sqlite/database.js";
import { readMeta, writeMeta } from "../tables/meta.js";

/** A span's fields. Times are epoch seconds, and 0 stands for a part without one. */
export const Span = { first: 0, session: 1, earliest: 2, latest: 3 } as const;
export const SPAN_FIELDS = 4;
/** Above every part's id, and still a small integer to V8. */
const NO_PART = 0x3fffffff;

/** Stretches of consecutive part ids that belong to one session. Session 0 stands for the event logs. */
export class Spans {
  /** Each span's fields, and then a `first` that no part reaches. */
  fields: Uint32Array;
  count: number;

  constructor(database: Database) {
    const blob = readMeta<Uint8Array>(database, "spans") ?? new Uint8Array();
    this.count = blob.length / (SPAN_FIELDS * 4);
    this.fields = new Uint32Array((this.count + 1) * SPAN_FIELDS);
    new Uint8Array(this.fields.buffer).set(blob);
    this.fields[this.count * SPAN_FIELDS] = NO_PART;
  }

  /** The offset in `fields` of a part's span, looking forward from the offset `from`. */
  find(part: number, from = 0): number {
    const { fields } = this;
    // Parts are mostly asked for in order.
    if (from + 2 * SPAN_FIELDS < fields.length && part < (fields[from + 2 * SPAN_FIELDS] as number)) {
      return part < (fields[from + SPAN_FIELDS] as number) ? from : from + SPAN_FIELDS;
    }
    let low = from >> 2;
    for (let high = this.count; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if ((fields[middle << 2] as number) <= part) low = middle;
      else high = middle;
    }
    return low << 2;
  }

  sessionOf(part: number): number {
    return this.fields[this.find(part) + Span.session] as number;
  }

  /** Whether `all`, `none` or only `some` of a span's parts can be from `since` up to `before`. */
  within(span: number, since: number, before: number): "all" | "some" | "none" {
    const earliest = this.fields[span + Span.earliest] as number;
    const latest = this.fields[span + Span.latest] as number;
    if (latest < since || earliest >= before) return "none";
    return earliest >= since && latest < before ? "all" : "some";
  }

  /** Records a part, whose id is above all others. */
  add(part: number, session: number): void {
    const end = this.count * SPAN_FIELDS;
    if (end > 0 && this.fields[end - SPAN_FIELDS + Span.session] === session) return;
    if (end + 2 * SPAN_FIELDS > this.fields.length) {
      const grown = new Uint32Array(this.fields.length * 2).fill(NO_PART);
      grown.set(this.fields);
      this.fields = grown;
    }
    this.fields.set([part, session, 0xffffffff, 0, NO_PART], end);
    this.count++;
  }

  /** Makes a part's span take in its time. */
  widen(part: number, time: number): void {
    const last = (this.count - 1) * SPAN_FIELDS;
    const span = part >= (this.fields[last] as number) ? last : this.find(part);
    this.fields[span + Span.earliest] = Math.min(this.fields[span + Span.earliest] as number, time);
    this.fields[span + Span.latest] = Math.max(this.fields[span + Span.latest] as number, time);
  }

  save(database: Database): void {
    if (this.count > 0) {
      writeMeta(database, "spans", new Uint8Array(this.fields.buffer, 0, this.count * SPAN_FIELDS * 4));
    }
  }
}
