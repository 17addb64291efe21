import type { SessionInfo } from "@backtrail/memory";

/** Something that lasts from `start` to `end`. */
export interface TimeSpan {
  start: number;
  end: number;
}

/** Gives each span the first row in which it overlaps nothing. */
export function packRows<Item extends TimeSpan>(
  spans: readonly Item[],
): { rows: number; placed: (Item & { row: number })[] } {
  const ends: number[] = [];
  const placed = spans
    .toSorted((a, b) => a.start - b.start)
    .map((span) => {
      const free = ends.findIndex((end) => end <= span.start);
      const row = free < 0 ? ends.length : free;
      ends[row] = span.end;
      return { ...span, row };
    });
  return { rows: ends.length, placed };
}

/** The stretches in which a session worked, as far as they lie in a period. Its pauses are left out. */
export function activeSpans({ transitions, lastMessageAt }: SessionInfo, period: TimeSpan): TimeSpan[] {
  return transitions.flatMap(({ state, timestamp }, at) => {
    const start = Math.max(Date.parse(timestamp), period.start);
    const end = Math.min(
      Date.parse(transitions[at + 1]?.timestamp ?? lastMessageAt),
      Date.parse(lastMessageAt),
      period.end - 1,
    );
    return state === "active" && start <= end ? [{ start, end }] : [];
  });
}
