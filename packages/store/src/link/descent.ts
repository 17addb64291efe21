/** A session's descent from another, which may not be indexed. */
export interface Fork {
  sessionId: string;
  parent: string;
  /** The parent's last turn that it shares. Null when that is not known. */
  turn: number | null;
  /** A record names the parent. Otherwise the two only share messages, or a plan. */
  isNamed: boolean;
  /** It is no fork, but carries out the plan that the parent made in `turn`. */
  isPlan?: boolean;
}

/** Who was forked from whom. Ids may name sessions that are not indexed. */
export class Descent {
  readonly #forks: ReadonlyMap<string, Fork>;
  readonly #children = new Map<string, Fork[]>();

  constructor(forks: ReadonlyMap<string, Fork>) {
    this.#forks = forks;
    for (const fork of this.#forks.values())
      this.#children.set(fork.parent, [...this.forksOf(fork.parent), fork]);
  }

  /** The oldest first. */
  forksOf(sessionId: string): Fork[] {
    return this.#children.get(sessionId) ?? [];
  }

  /** The parent first. */
  ancestors(sessionId: string): string[] {
    const ids: string[] = [];
    for (let fork = this.#forks.get(sessionId); fork; fork = this.#forks.get(fork.parent))
      ids.push(fork.parent);
    return ids;
  }

  descendants(sessionId: string): string[] {
    const ids = [sessionId];
    for (const id of ids) ids.push(...this.forksOf(id).map((fork) => fork.sessionId));
    return ids.slice(1);
  }
}
