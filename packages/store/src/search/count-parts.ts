import type { PartColumns } from "../columns/part-columns.js";
import { firstAbove } from "../columns/sorted.js";
import { SPAN_FIELDS, Span } from "../columns/spans.js";
import { Flag } from "../tables/kinds.js";

/** Positions in a list of parts that belong to one session. */
export interface Stretch {
  session: number;
  from: number;
  to: number;
}

/** Every time zone starts its days at a multiple of this. */
const QUARTER_SECONDS = 900;

/** Counts parts by what the columns know of them. It may meet a million in a cold process, so it allocates little. */
export class PartCounts {
  readonly stretches: Stretch[] = [];
  /** By position in `KINDS`. */
  readonly kinds = new Int32Array(Flag.kind + 1);
  /** By label, for the parts of transcripts. */
  readonly intents = new Int32Array(256);
  readonly #quarters = new Map<number, number>();
  #oldest = Infinity;
  #newest = 0;

  /** @param parts - In ascending order. */
  constructor(columns: PartColumns, parts: Int32Array) {
    const { spans } = columns;
    columns.loadDetails(parts);
    for (let from = 0, to = 0; from < parts.length; from = to) {
      const span = spans.find(parts[from] as number);
      const isLast = span / SPAN_FIELDS + 1 >= spans.count;
      const end = isLast ? Infinity : (spans.fields[span + SPAN_FIELDS + Span.first] as number);
      to = firstAbove(parts, parts.length, 1, end - 1);
      const stretch = { session: spans.fields[span + Span.session] as number, from, to };
      this.stretches.push(stretch);
      this.#add(columns, parts, stretch);
    }
  }

  /** Times in epoch milliseconds, each with a count, that give the parts' oldest, newest, days and months. */
  times(): Map<number, number> {
    const times = new Map(this.#newest > 0 ? [[this.#newest * 1000, 0]] : []);
    for (const [quarter, count] of this.#quarters)
      times.set(Math.max(quarter * QUARTER_SECONDS, this.#oldest) * 1000, count);
    return times;
  }

  #add(columns: PartColumns, parts: Int32Array, { session, from, to }: Stretch): void {
    const { kinds, intents } = this;
    let quarter = 0;
    let count = 0;
    for (let at = from; at < to; at++) {
      const part = parts[at] as number;
      (kinds[columns.codeOf(part) & Flag.kind] as number)++;
      if (session !== 0) (intents[columns.labelOf(part)] as number)++;
      const time = columns.timeOf(part);
      if (time === 0) continue;
      if (time < this.#oldest) this.#oldest = time;
      if (time > this.#newest) this.#newest = time;
      const own = Math.floor(time / QUARTER_SECONDS);
      if (own !== quarter) {
        this.#addToQuarter(quarter, count);
        quarter = own;
        count = 0;
      }
      count++;
    }
    this.#addToQuarter(quarter, count);
  }

  #addToQuarter(quarter: number, count: number): void {
    if (count > 0) this.#quarters.set(quarter, (this.#quarters.get(quarter) ?? 0) + count);
  }
}

/** The parts that any of these lists holds, in ascending order. */
export function unionOf(lists: readonly ArrayLike<number>[]): Int32Array {
  const all = new Int32Array(lists.reduce((sum, list) => sum + list.length, 0));
  let filled = 0;
  for (const list of lists) {
    all.set(list, filled);
    filled += list.length;
  }
  return all.sort().filter((part, at) => part !== all[at - 1]);
}
