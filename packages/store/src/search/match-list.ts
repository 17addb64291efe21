import type { PartColumns } from "../columns/part-columns.js";
import { SPAN_FIELDS, Span } from "../columns/spans.js";
import { allOf } from "../postings/combine.js";
import { Flag } from "../tables/kinds.js";
import type { Bm25 } from "./bm25.js";
import type { Scope } from "./scope.js";
import type { QueryPlan } from "./units.js";

/** Every part that matches a query and passes the filter. The arrays run side by side, in no order. */
export class MatchList {
  readonly parts: Int32Array;
  readonly sessions: Int32Array;
  /** Weighed BM25, in the units of `Bm25.partScores`. */
  readonly texts: Int32Array;
  length = 0;
  /** How many more there would be without the filter. */
  hidden = 0;
  /** The highest of `texts`, and at least 1. */
  best = 1;
  /** 1 for each session that has a match. */
  readonly hasMatch: Uint8Array;

  /** It uses up `bm25.partScores`. */
  constructor({ units, required, excluded }: QueryPlan, bm25: Bm25, columns: PartColumns, scope: Scope) {
    const scores = bm25.partScores;
    for (const { parts } of excluded) for (let i = 0; i < parts.length; i++) scores[parts[i] as number] = 0;
    const sources =
      required.length > 1
        ? [allOf(required)]
        : required.length === 1
          ? required
          : units.flatMap((unit) => (unit.admits ? unit.found : []));
    const most = Math.min(
      columns.size,
      sources.reduce((sum, { parts }) => sum + parts.length, 0),
    );
    this.parts = new Int32Array(most);
    this.sessions = new Int32Array(most);
    this.texts = new Int32Array(most);
    this.hasMatch = new Uint8Array(scope.sessions.length);
    for (const { parts } of sources) this.#take(parts, bm25, columns, scope);
  }

  #take(source: Uint32Array, bm25: Bm25, { codes, spans }: PartColumns, scope: Scope): void {
    const { parts, sessions, texts } = this;
    const scores = bm25.partScores;
    const { fields } = spans;
    const { kind } = Flag;
    const count = source.length;
    let { length, hidden, best } = this;
    for (let i = 0, span = 0; i < count; ) {
      span = spans.find(source[i] as number, span);
      const end = fields[span + SPAN_FIELDS] as number;
      const session = fields[span + Span.session] as number;
      const kinds = scope.kindsIn(span);
      const isPlain = kinds !== 0 && scope.isUniform(span);
      const before = length;
      for (; i < count && (source[i] as number) < end; i++) {
        const part = source[i] as number;
        let text = scores[part] as number;
        if (text === 0) continue;
        scores[part] = 0;
        if (
          ((kinds >> ((codes[part] as number) & kind)) & 1) === 0 ||
          !(isPlain || scope.accepts(part, span))
        ) {
          hidden++;
          continue;
        }
        if (session === 0) text = Math.ceil(text * bm25.salienceOf(part));
        if (text > best) best = text;
        parts[length] = part;
        sessions[length] = session;
        texts[length++] = text;
      }
      if (length > before) this.hasMatch[session] = 1;
    }
    this.length = length;
    this.hidden = hidden;
    this.best = best;
  }
}
