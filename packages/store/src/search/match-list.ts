import type { PartColumns } from "../columns/part-columns.js";
import { SPAN_FIELDS, Span } from "../columns/spans.js";
import { copyIn, kernel, reserve, reserveZeros, setHost, view, zeros } from "../kernel/kernel.js";
import { allOf } from "../postings/combine.js";
import { Flag, KINDS } from "../tables/kinds.js";
import type { Scope } from "./scope.js";
import type { QueryPlan } from "./units.js";
import { WEIGHTS } from "./weights.js";

/** The kernel's `Match`, in numbers of four bytes. */
const Field = { part: 0, span: 1, turn: 2, weight: 3 } as const;
const MATCH_FIELDS = 7;
const TURN_BYTES = 24;

const KIND_WEIGHTS = Array.from(
  { length: (Flag.kind | Flag.abandoned) + 1 },
  (_, code) =>
    WEIGHTS.kind[KINDS[code & Flag.kind] ?? "event"] * (code & Flag.abandoned ? WEIGHTS.abandoned : 1),
);

/** Every part that matches a query and passes the filter, in no order. The kernel holds them. */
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
  readonly #floats: Float32Array;

  constructor({ units, required, excluded }: QueryPlan, columns: PartColumns, scope: Scope) {
    const sources =
      required.length > 0
        ? [required.length > 1 ? allOf(required) : required].flat()
        : units.flatMap((unit) => (unit.admits ? unit.found : []));
    const most = Math.min(
      columns.size,
      sources.reduce((sum, { parts }) => sum + parts.length, 0),
    );
    const useColumns = columns.copyToKernel(units.map(({ found }) => found.parts));
    const room = reserve(most * MATCH_FIELDS * 4);
    const matches = [reserveZeros(columns.size * 4), room, copyIn(Float32Array, KIND_WEIGHTS)] as const;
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
    for (const { address } of excluded) kernel().exclude(address);
    for (const { address } of sources)
      kernel().admit(address, maskAddress, kinds, since, before, this.hasMatch.byteOffset);
    this.length = kernel().matched();
    this.hidden = kernel().hidden();
    this.#columns = columns;
    this.#ints = view(Int32Array, room, this.length * MATCH_FIELDS);
    this.#floats = view(Float32Array, room, this.length * MATCH_FIELDS);
  }

  partAt(index: number): number {
    return this.#ints[index * MATCH_FIELDS + Field.part] as number;
  }

  sessionAt(index: number): number {
    return this.#spanField(index, Span.session);
  }

  /** The factor for its kind, for being abandoned, and for an event's salience. */
  weightAt(index: number): number {
    return this.#floats[index * MATCH_FIELDS + Field.weight] as number;
  }

  /** The `count` newest, and any that tie with the oldest of them. */
  newest(count: number): number[] {
    // No match is older than its span's start, which rules out most without reading their times.
    const all = Uint32Array.from({ length: this.length }, (_, index) =>
      this.#spanField(index, Span.earliest),
    );
    const floor = all.sort()[Math.max(this.length - count, 0)] ?? 0;
    const likely: number[] = [];
    for (let index = 0; index < this.length; index++) {
      if (this.#spanField(index, Span.latest) >= floor) likely.push(index);
    }
    const times = likely.map((index) => this.#columns.timeOf(this.partAt(index)));
    const threshold = Uint32Array.from(times).sort()[Math.max(times.length - count, 0)] ?? 0;
    return likely.filter((_, at) => (times[at] as number) >= threshold);
  }

  #spanField(index: number, field: number): number {
    const span = this.#ints[index * MATCH_FIELDS + Field.span] as number;
    return this.#columns.spans.fields[span * SPAN_FIELDS + field] as number;
  }
}
