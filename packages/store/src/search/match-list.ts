import type { PartColumns } from "../columns/part-columns.js";
import { firstAbove } from "../columns/sorted.js";
import { SPAN_FIELDS, Span } from "../columns/spans.js";
import { copyIn, kernel, reserve, reserveZeros, setHost, view, zeros } from "../kernel/kernel.js";
import { frequenciesOf } from "../postings/postings.js";
import { Flag, KINDS } from "../tables/kinds.js";
import type { Scope } from "./scope.js";
import type { QueryPlan } from "./units.js";
import { WEIGHTS } from "./weights.js";

/** The sizes of the kernel's records. A match starts with its part. */
const MATCH_BYTES = 16;
const BLOCK_BYTES = 12;
const TURN_BYTES = 24;

const KIND_WEIGHTS = Array.from(
  { length: (Flag.kind | Flag.abandoned) + 1 },
  (_, code) =>
    WEIGHTS.kind[KINDS[code & Flag.kind] ?? "event"] * (code & Flag.abandoned ? WEIGHTS.abandoned : 1),
);

/** Every part that matches a query and passes the filter, by id. The kernel holds them. */
export class MatchList {
  readonly length: number;
  /** How many more there would be without the filter. */
  readonly hidden: number;
  /** 1 for each session that has a match. */
  readonly hasMatch: Uint8Array;
  /** Makes this the list that the kernel works on. */
  readonly use: () => void;
  readonly #columns: PartColumns;
  readonly #ints: Int32Array;

  constructor({ units, sources, excluded }: QueryPlan, columns: PartColumns, scope: Scope) {
    const most = Math.min(
      columns.size,
      sources.reduce((sum, { parts }) => sum + parts.length, 0),
    );
    const useColumns = columns.copyToKernel(units.map(({ found }) => found.parts));
    const room = reserve(most * MATCH_BYTES);
    const matches = [
      reserveZeros((columns.size / 32) * BLOCK_BYTES),
      room,
      copyIn(Float32Array, KIND_WEIGHTS),
    ] as const;
    const turns = [reserveZeros(columns.turnLimit * TURN_BYTES), reserve(columns.turnLimit * 4)] as const;
    this.use = () => {
      useColumns();
      kernel().useMatches(...matches);
      kernel().useTurns(...turns);
      setHost({
        accepts: (part) => scope.accepts(part),
        timeOf: (part) => columns.timeOf(part),
        salienceOf: (part) => 0.5 + columns.labelOf(part) / 125,
      });
    };
    this.use();

    this.hasMatch = zeros(Uint8Array, scope.sessions.length);
    const { mask, kinds, since, before } = scope.outline();
    const maskAddress = copyIn(Uint8Array, mask);
    for (const { address } of [...excluded, frequenciesOf(scope.unsearched())]) kernel().exclude(address);
    this.hidden = sources.reduce(
      (sum, { address }) =>
        sum + kernel().admit(address, maskAddress, kinds, since, before, this.hasMatch.byteOffset),
      0,
    );
    this.length = kernel().collect(columns.size);
    this.#columns = columns;
    this.#ints = view(Int32Array, room, (this.length * MATCH_BYTES) / 4);
  }

  partAt(index: number): number {
    return this.#ints[index * (MATCH_BYTES / 4)] as number;
  }

  /** All of them, in ascending order. */
  parts(): Int32Array {
    const parts = new Int32Array(this.length);
    const ints = this.#ints;
    for (let index = 0; index < parts.length; index++)
      parts[index] = ints[index * (MATCH_BYTES / 4)] as number;
    return parts;
  }

  /** The newest time of any event among them, in epoch seconds, or 0. */
  newestEvent(): number {
    let newest = 0;
    for (const { session, from, to } of this.hasMatch[0] === 1 ? this.#bySpan() : []) {
      for (let index = from; session === 0 && index < to; index++) {
        const part = this.partAt(index);
        if (KINDS[this.#columns.codeOf(part) & Flag.kind] === "event")
          newest = Math.max(newest, this.#columns.timeOf(part));
      }
    }
    return newest;
  }

  /** The `count` newest, and any that tie with the oldest of them. */
  newest(count: number): number[] {
    // No match is older than its span's start, which rules out most without reading their times.
    const spans = this.#bySpan().sort((a, b) => b.earliest - a.earliest);
    let left = count;
    const floor = spans.find(({ from, to }) => {
      left -= to - from;
      return left <= 0;
    });
    const likely = spans
      .filter(({ latest }) => latest >= (floor?.earliest ?? 0))
      .flatMap(({ from, to }) => Array.from({ length: to - from }, (_, step) => from + step));
    const times = likely.map((index) => this.#columns.timeOf(this.partAt(index)));
    const threshold = Uint32Array.from(times).sort()[Math.max(times.length - count, 0)] ?? 0;
    return likely.filter((_, at) => (times[at] as number) >= threshold);
  }

  /** The stretch of the list that lies in each span. */
  #bySpan(): { session: number; earliest: number; latest: number; from: number; to: number }[] {
    const { spans } = this.#columns;
    const stretches = [];
    for (let from = 0, to = 0; from < this.length; from = to) {
      const span = spans.find(this.partAt(from));
      const field = (offset: number) => spans.fields[span + offset] as number;
      const end = span / SPAN_FIELDS + 1 < spans.count ? field(SPAN_FIELDS + Span.first) : Infinity;
      to = firstAbove(this.#ints, this.length, MATCH_BYTES / 4, end - 1);
      stretches.push({
        session: field(Span.session),
        earliest: field(Span.earliest),
        latest: field(Span.latest),
        from,
        to,
      });
    }
    return stretches;
  }
}
