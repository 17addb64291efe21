import type { Request } from "./request.js";

/** Keeps to the limits on sessions and on hits from each. */
export class Quota {
  readonly #counts = new Map<number | string, number>();
  readonly #request: Request;

  constructor(request: Request) {
    this.#request = request;
  }

  /** Whether it leaves some hits out, whatever the page. */
  get isLimiting(): boolean {
    return Math.min(this.#request.sessionLimit, this.#request.hitsPerSession) < Infinity;
  }

  hasRoom(group: number | string): boolean {
    const count = this.#counts.get(group);
    return count === undefined
      ? this.#counts.size < this.#request.sessionLimit
      : count < this.#request.hitsPerSession;
  }

  take(group: number | string): boolean {
    if (!this.hasRoom(group)) return false;
    this.#counts.set(group, (this.#counts.get(group) ?? 0) + 1);
    return true;
  }
}

/** The stretch of some hits that a request asks for. It draws no more of them than it needs. */
export function pageOf<Item>(
  hits: Iterable<Item>,
  { offset, limit, sessionLimit, hitsPerSession }: Request,
): Item[] {
  const end = Math.min(offset + limit, sessionLimit * hitsPerSession);
  const page: Item[] = [];
  let position = 0;
  for (const hit of hits) {
    if (position++ >= offset) page.push(hit);
    if (position >= end) break;
  }
  return page;
}

/** Null after the last page. What the quotas leave is not counted, so under them a full page may be the last. */
export function nextOffsetOf(request: Request, returned: number, total: number): number | null {
  const { offset, limit, sessionLimit, hitsPerSession, options } = request;
  const next = offset + returned;
  const isLast = returned < limit && (options.offset !== undefined || new Quota(request).isLimiting);
  // With `fresh`, the hits of this page have left the list, so the next page starts where this one did.
  return isLast || returned === 0 || next >= Math.min(total, sessionLimit * hitsPerSession)
    ? null
    : options.fresh
      ? offset
      : next;
}
