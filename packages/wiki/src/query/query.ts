import {
  type Clause,
  createTextIndex,
  fuseRankings,
  isVague,
  parseQuery,
  stopWords,
} from "@backtrail/ranking";
import { DECISIONS, type Page } from "../pages/names.js";
import { type PagePassage, passagesOf } from "./passages.js";
import { upperBound, type WeighedClause, weigh } from "./weights.js";

/** A claim or a decision that bears on a question. */
export interface Passage extends Omit<PagePassage, "headings" | "group"> {
  /** The share of the question, by the rarity of its words, that it and its surroundings hold. From 0 to 1. */
  match: number;
  /** Other pages that quote the same words. */
  alsoOn: string[];
}

/** What {@link queryPages} finds. */
export interface Answer {
  /** Whether some passage holds enough of the question. */
  answerable: boolean;
  /** The best first. Empty unless `answerable`. */
  passages: Passage[];
  /** The pages of those passages, each once. */
  sources: string[];
}

/** Options of {@link queryPages}. */
export interface QueryOptions {
  /** The same question in other words. The passages that answer any wording are fused by rank. */
  also?: readonly string[];
  /** The most passages. Default: 5. */
  limit?: number;
  /** The least `match` of the best passage. Default: 0.55. */
  threshold?: number;
  /** Keeps only the passages whose refs it accepts. */
  cites?(refs: readonly string[]): boolean;
}

const LONGEST_QUESTION = 4000;
/** Low, because the lists are short and a first place should count. */
const FUSION_K = 5;
/** What a word counts for when only another passage of the same source holds it. */
const IN_GROUP = 0.6;
/** A passage after the first is shown if it holds this much of what the best one does. */
const RUNNER_UP = 0.6;
/** A superseded decision, a commit's subject and a count of sessions say less than a quotation. */
const MINOR = /^\[[\d-]+\] .*\. Superseded |^Committed “|\b\d+ (?:session|source)s?\b/;

/** Ranks the passages of some pages for a question by BM25, or says that none answers it. */
export function queryPages(pages: readonly Page[], question: string, options: QueryOptions = {}): Answer {
  const { also = [], limit = 5, threshold = 0.55 } = options;
  const lists = [question, ...also].map((wording) =>
    passagesFor(pages, wording, { ...options, threshold, limit }),
  );
  const byText = new Map(
    lists
      .flat()
      .sort((a, b) => a.match - b.match)
      .map((passage) => [passage.text, passage]),
  );
  const fused = fuseRankings(
    lists.map((passages) => passages.map(({ text }) => text)),
    { k: FUSION_K },
  );
  return answerOf(fused.slice(0, limit).flatMap(({ id }) => byText.get(id) ?? []));
}

function passagesFor(
  pages: readonly Page[],
  question: string,
  { threshold, limit, cites }: QueryOptions & { threshold: number; limit: number },
): Passage[] {
  const asked = question.slice(0, LONGEST_QUESTION);
  const { clauses } = parseQuery(asked);
  // Some passage holds every word of "what is it".
  if (clauses.every(saysNothing)) return [];
  const weighed = weigh(clauses, pages);
  // Parsing and indexing the passages that cannot be shown would take most of the time.
  const mayMatch = (markdown: string) => upperBound(weighed, markdown) >= threshold * RUNNER_UP;
  const candidates = pages
    .flatMap((page) => passagesOf(page, mayMatch))
    .filter(({ refs }) => cites?.(refs) ?? true);
  const index = createTextIndex(
    candidates.map((passage, at) => ({
      id: String(at),
      text: `${passage.headings}\n${passage.text}`,
      passage,
    })),
  );
  const matchOf = matcher(candidates, weighed, index.holders(asked));

  const ranked = index
    .search(asked, { limit: 20 * limit, filter: ({ id }) => matchOf(id) >= threshold * RUNNER_UP })
    .map(({ document: { id, passage }, score }) => {
      const match = matchOf(id);
      return { passage, match, score: score * match ** 4 * priorOf(passage) };
    })
    .sort((a, b) => b.score - a.score);
  const best = ranked.find(({ match }) => match >= threshold);
  if (!best) return [];

  const byText = new Map<string, Passage>();
  for (const { passage, match } of [best, ...ranked.filter((each) => each.match >= best.match * RUNNER_UP)]) {
    const { headings, group, ...shown } = passage;
    const first = byText.get(shown.text);
    if (!first) byText.set(shown.text, { ...shown, match, alsoOn: [] });
    else if (![first.page, ...first.alsoOn].includes(shown.page)) first.alsoOn.push(shown.page);
  }
  return [...byText.values()].slice(0, limit);
}

/** BM25 favours short texts, but the longer one more often holds the answer beside the question's words. */
function priorOf({ page, text }: PagePassage): number {
  return text.length ** 0.25 * (page === DECISIONS ? 1.2 : 1) * (MINOR.test(text) ? 0.6 : 1);
}

function answerOf(passages: Passage[]): Answer {
  return {
    answerable: passages.length > 0,
    passages,
    sources: [...new Set(passages.map(({ page }) => page))],
  };
}

function saysNothing(clause: Clause): boolean {
  return isVague(clause) || (clause.type === "word" && stopWords().has(clause.text.toLowerCase()));
}

/** Gives {@link Passage.match} by id. A score cannot refuse: the best of many poor matches scores high too. */
function matcher(
  candidates: readonly PagePassage[],
  weighed: readonly WeighedClause[],
  holders: readonly ReadonlySet<string>[],
): (id: string) => number {
  const groupOf = (id: string) => candidates[Number(id)]?.group;
  const groups = holders.map((ids) => new Set([...ids].map(groupOf)));
  return (id) => {
    const held = (at: number) => (holders[at]?.has(id) ? 1 : groups[at]?.has(groupOf(id)) ? IN_GROUP : 0);
    return Number(weighed.reduce((sum, { weight }, at) => sum + weight * held(at), 0).toFixed(3));
  };
}
