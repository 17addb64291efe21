/** The tree that rewinds make of a thread's turns. Turn -1 is its root. */
export interface Branches {
  /** The parent of each turn that does not follow the one before it. */
  parents: Record<number, number>;
  /** The last turn before the latest compaction. Records that it kept point further back without a rewind. */
  floor: number;
}

/** The turn that `turn` follows. */
export function parentOf(branches: Branches, turn: number): number {
  return branches.parents[turn] ?? turn - 1;
}

/** The turns that are left, and those that come back, when the live branch moves from `tip` to `target`. */
export function switchBranch(
  branches: Branches,
  tip: number,
  target: number,
): { left: number[]; revived: number[] } {
  const left: number[] = [];
  const revived: number[] = [];
  for (let from = tip, to = target; from !== to; ) {
    if (from > to) {
      left.push(from);
      from = parentOf(branches, from);
    } else {
      revived.push(to);
      to = parentOf(branches, to);
    }
  }
  return { left, revived };
}
