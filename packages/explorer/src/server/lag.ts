// What a route does when indexing lags behind history.
import type { SearchResult } from "@backtrail/memory";
import type { Status } from "../background/background.js";

const DEFAULT_WAIT_SECONDS = 10;

/** How many milliseconds a request will wait for new history, by the `Prefer: wait=<seconds>` of RFC 7240. */
export function patienceOf(prefer = ""): number {
  return Number(/\bwait=(\d{1,6})\b/i.exec(prefer)?.[1] ?? DEFAULT_WAIT_SECONDS) * 1000;
}

/** It is sent as a header, so it quotes no text from elsewhere. */
export function lagNotice({ progress, busy, error }: Status): string {
  if (progress) {
    const percent = Math.floor((100 * progress.done) / Math.max(progress.total, 1));
    return `Indexing is ${percent}% done, so some history is missing.`;
  }
  if (error) return "New history cannot be indexed, so it is missing.";
  return `${busy ? "Another process is indexing" : "Indexing has begun"}, so some history may be missing.`;
}

export function markStale({ coverage }: SearchResult, notice: string): void {
  // A stale search begins with the library's own notice, which does not know that this server is indexing.
  coverage.notices.splice(0, Number(coverage.stale), notice);
  coverage.stale = true;
}
