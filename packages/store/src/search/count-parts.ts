import type { PartColumns } from "../columns/part-columns.js";
import { copyIn, kernel, reserve, reserveZeros, view, zeros } from "../kernel/kernel.js";
import { Flag } from "../tables/kinds.js";

const QUARTER_SECONDS = 900;

/** Has the kernel count parts by what the columns know of them. */
export class PartCounts {
  /** By position in `KINDS`. */
  readonly kinds = zeros(Int32Array, Flag.kind + 1);
  /** By label, for the parts of transcripts. */
  readonly labels = zeros(Int32Array, 256);
  /** By the row of their session. */
  readonly sessions: Int32Array;
  /** The parts of which the columns do not tell all: events, passages, and those whose actions must be looked up. */
  readonly others: number[];
  /** Times in epoch milliseconds, each with a count, that give the parts' oldest, newest, days and months. */
  readonly times = new Map<number, number>();

  /** @param parts - In ascending order. */
  constructor(columns: PartColumns, sessionCount: number, parts: Int32Array) {
    const { length } = parts;
    const list = copyIn(Int32Array, parts);
    columns.copyToKernel([parts])();
    columns.copyDetailsToKernel(list, length);
    this.sessions = zeros(Int32Array, sessionCount);
    const others = reserve(length * 4);
    // The fields of the kernel's `Counts`.
    const counts = zeros(Uint32Array, 7);
    counts.set([this.kinds.byteOffset, this.labels.byteOffset, this.sessions.byteOffset, others]);
    kernel().countParts(list, length, counts.byteOffset);
    const [otherCount = 0, oldest = 0, newest = 0] = counts.subarray(4);
    this.others = Array.from(view(Int32Array, others, otherCount));
    if (newest === 0) return;

    const table = reserveZeros((Math.ceil((newest - oldest) / QUARTER_SECONDS) + 1) * 4);
    const into = reserve(length * 8);
    const found = kernel().countQuarters(list, length, counts.byteOffset, table, into);
    const quarters = view(Uint32Array, into, found * 2);
    this.times.set(newest * 1000, 0);
    for (let at = 0; at < quarters.length; at += 2)
      this.times.set((quarters[at] as number) * 1000, quarters[at + 1] as number);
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
