import { hash } from "@backtrail/schema";
import type { Ledger } from "./ledger.js";
import type { Thread, Timeline } from "./timeline.js";

/** The tree that rewinds make of a thread's turns. Turn -1 is its root. */
export interface Branches {
  /** The parent of each turn that does not follow the one before it. */
  parents: Record<number, number>;
}

/** The turn that `turn` follows. */
export function parentOf(branches: Branches, turn: number): number {
  return branches.parents[turn] ?? turn - 1;
}

/** Makes the next turn follow `target`. The turns that this leaves are abandoned, and those that it regains revived. */
export function switchBranch(timeline: Timeline, thread: Thread, branches: Branches, target: number): void {
  const next = thread.turn + 1;
  for (let from = parentOf(branches, next), to = target; from !== to; ) {
    if (from > to) {
      timeline.update(thread, from, { abandoned: true });
      from = parentOf(branches, from);
    } else {
      timeline.update(thread, to, { abandoned: false });
      to = parentOf(branches, to);
    }
  }
  branches.parents[next] = target;
}

/** Follows the branches of a file in which every record names its parent. The ledger maps ids to their turn plus one. */
export class RecordTree {
  readonly #timeline: Timeline;
  readonly #thread: Thread;
  readonly #ledger: Ledger;
  readonly #branches: Branches;

  constructor(timeline: Timeline, thread: Thread, ledger: Ledger, branches: Branches) {
    this.#timeline = timeline;
    this.#thread = thread;
    this.#ledger = ledger;
    this.#branches = branches;
  }

  /** Whether the conversation has gone back, so that the next part must open a turn. */
  get isRewound(): boolean {
    return this.#branches.parents[this.#thread.turn + 1] !== undefined;
  }

  has(id: unknown): boolean {
    return typeof id === "string" && this.#turnOf(id) !== undefined;
  }

  /** Goes on from this record, or from the start if `id` is null. An unknown record changes nothing. */
  continueFrom(id: unknown): void {
    const target = this.#turnOf(id);
    if (target === undefined || target === this.#tip()) return;
    switchBranch(this.#timeline, this.#thread, this.#branches, target);
    this.#thread.prelude = null;
  }

  /** Notes a record that has been read. One that says nothing stays with its parent, as it may precede a rewind. */
  add(id: unknown, parentId: unknown, hasParts: boolean): void {
    if (typeof id !== "string") return;
    const turn = (hasParts ? undefined : this.#turnOf(parentId)) ?? this.#tip();
    this.#ledger.set(hash(0, id), turn + 1);
  }

  #turnOf(id: unknown): number | undefined {
    if (id === null) return -1;
    const place = typeof id === "string" ? this.#ledger.get(hash(0, id)) : undefined;
    return place === undefined ? undefined : place - 1;
  }

  /** What precedes a turn's prompt counts as before the turn, so that rewinding that prompt is seen. */
  #tip(): number {
    const { turn, prelude } = this.#thread;
    return parentOf(this.#branches, prelude === null ? turn + 1 : turn);
  }
}
