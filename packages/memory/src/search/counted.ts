import { matchesCase, type Query } from "@backtrail/ranking";
import type { Selection } from "@backtrail/store";
import type { View } from "../core/workspace.js";
import { Candidate, type Ranked, type Ranking } from "./candidate.js";
import type { Request } from "./request.js";

/** Case, and what was shown before, can be told only by reading a match. With more matches, totals are upper bounds. */
const MOST_READ = 5000;

/** Tells which matches are hits, where the index alone cannot. The totals and the pages both ask it, so they agree. */
export class HitTest {
  readonly #request: Request;
  readonly #query: Query;
  readonly #shown: ReadonlySet<string>;
  readonly #fitsCase = new Map<number, boolean>();

  constructor(request: Request, query: Query, shown: ReadonlySet<string>) {
    this.#request = request;
    this.#query = query;
    this.#shown = shown;
  }

  /** Whether it was found in a way that was asked for, and in the case that was typed. */
  fits(candidate: Candidate): boolean {
    const { part, source } = candidate.ranked;
    if (this.#request.sources?.includes(source) === false) return false;
    if (!this.#request.options.caseSensitive) return true;
    if (!this.#fitsCase.has(part)) this.#fitsCase.set(part, matchesCase(candidate.text, this.#query));
    return this.#fitsCase.get(part) === true;
  }

  wasShown(candidate: Candidate): boolean {
    return this.#shown.size > 0 && this.#shown.has(candidate.identity);
  }

  /** All hits in ascending order, how many were found in each way, and how many more were shown before. */
  count(view: View, selection: Selection, ranking: Ranking) {
    const { sources: wanted, options } = this.#request;
    const sourceOf = (part: number): Ranked["source"] => ranking.byMeaning?.get(part) ?? "keyword";
    let parts = ranking.parts();
    let seen = 0;
    if (wanted) parts = parts.filter((part) => wanted.includes(sourceOf(part)));
    const needsReading = Boolean(options.caseSensitive) || this.#shown.size > 0;
    const isEstimate = needsReading && parts.length > MOST_READ;
    if (needsReading && !isEstimate) {
      parts = parts.filter((part) => {
        const traits = selection.describe(part);
        const candidate =
          traits && new Candidate(view, { ...traits, score: 0, explain: {}, source: sourceOf(part) });
        if (!candidate || !this.fits(candidate)) return false;
        const wasShown = this.wasShown(candidate);
        seen += Number(wasShown);
        return !wasShown;
      });
    }
    const sources = { keyword: parts.length, semantic: 0, both: 0 };
    for (const [part, source] of ranking.byMeaning ?? []) {
      if (!parts.includes(part)) continue;
      sources[source]++;
      sources.keyword--;
    }
    return { parts, sources, seen, isEstimate };
  }
}
