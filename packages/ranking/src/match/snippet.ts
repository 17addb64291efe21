import { fallbackWordsOf, joinedPairOf, lastSegmentOf } from "../query/alternatives.js";
import type { Clause, Query } from "../query/parse.js";
import { answerValue, MOST_ANSWER_VALUE } from "./answer.js";
import { excerpt } from "./excerpt.js";
import { findLiteral, type Span } from "./literal.js";
import { createLocator, type Locator } from "./locate.js";

/** What a text shows of a query. */
export interface Snippet {
  /** The best passage, on one line, with `...` where it was cut. */
  snippet: string;
  /** How many times a clause matches in the whole text. At least 1, since the text is taken to be a hit. */
  matchCount: number;
  /**
   * How literally the query stands in the text: 1 for the whole query with its punctuation, 0.9 for that in
   * another case, and otherwise up to 0.8, by the share of its clauses that stand as typed.
   */
  exact: number;
}

/** Options of {@link makeSnippet}. */
export interface SnippetOptions {
  /** The greatest length, dots included. Default: 200. */
  maxLength?: number;
}

interface Match extends Span {
  /** Matches of one group count once in a window. */
  group: number;
  /** 1 as typed, {@link OTHER_CASE} in another case, 0 in another form. */
  exact: number;
  weight: number;
}

const OTHER_CASE = 0.9;
const SCATTERED = 0.8;
/** Each clause costs a pass over the text, and a pasted page is no better shown by more of them. */
const MOST_CLAUSES = 48;
/** How many places are read for whether they answer. A log can match a hundred thousand times. */
const MOST_JUDGED = 24;

/**
 * Cuts the passage of a text that holds most of a query's clauses, preferring the form that was typed, and
 * a sentence that answers to one that asks. With no match it is the start of the text. It never holds a lone surrogate.
 *
 * @example
 * makeSnippet("Raised the retry limit to 5.", parseQuery("retry limit"));
 * // { snippet: "Raised the retry limit to 5.", matchCount: 2, exact: 1 }
 */
export function makeSnippet(text: string, query: Query, { maxLength = 200 }: SnippetOptions = {}): Snippet {
  const clauses = query.clauses.slice(0, MOST_CLAUSES);
  const groups = matchGroups(text, clauses);
  const matches = groups.flat().sort((a, b) => a.start - b.start);
  const literalness = groups.map((group) => group.reduce((best, match) => Math.max(best, match.exact), 0));
  const literal = literalness.filter((value) => value > 0);
  const whole = literal.length > 0 && literal.length === clauses.length ? findWhole(text, query) : undefined;
  const share = literal.reduce((sum, value) => sum + value, 0) / Math.max(1, clauses.length);
  return {
    snippet: excerpt(text, whole ?? bestWindow(text, matches, groups.length, maxLength * 0.85), maxLength),
    matchCount: Math.max(1, countPlaces(matches)),
    exact: whole?.exact ?? SCATTERED * share,
  };
}

/** The matches of each clause. One that has none gives way to its looser forms, which weigh less. */
function matchGroups(text: string, clauses: readonly Clause[]): Match[][] {
  const locate = createLocator(text);
  const groups: Match[][] = [];
  for (const [i, clause] of clauses.entries()) {
    const spans = locate(clause);
    const group = groups.length;
    const typed = clause.text.trim();
    const lead = (clause.tokens[0]?.start ?? 0) - (clause.text.length - clause.text.trimStart().length);
    const weight = clause.type === "phrase" ? 2 : 1;
    groups.push(
      spans.map(({ start, end }) => {
        const isLonger = clause.type !== "prefix" && end > start - lead + typed.length;
        const exact = isLonger ? 0 : likeness(text.slice(start - lead, start - lead + typed.length), typed);
        return { start, end, group, exact, weight: weight + exact / 4 };
      }),
    );
    if (spans.length > 0) continue;
    const looser = looserSpans(locate, clause, clauses[i + 1]);
    for (const found of looser) {
      const share = { group: groups.length, exact: 0, weight: SCATTERED / looser.length };
      groups.push(found.map((span) => ({ ...span, ...share })));
    }
  }
  return groups;
}

function likeness(found: string, typed: string): number {
  if (found === typed) return 1;
  return found.toLowerCase().replace(/\s/g, " ") === typed.toLowerCase() ? OTHER_CASE : 0;
}

function looserSpans(locate: Locator, clause: Clause, next: Clause | undefined): Span[][] {
  const [near] = [...lastSegmentOf(clause), ...joinedPairOf(clause, next)];
  const spans = near ? locate(near) : [];
  if (spans.length > 0) return [spans];
  return fallbackWordsOf(clause)
    .slice(0, MOST_CLAUSES)
    .map((word) => locate(word));
}

function findWhole(text: string, query: Query): (Span & { exact: number }) | undefined {
  const typed = query.text.trim();
  // Quotes and stars may be part of a pasted message, or may be syntax.
  const withoutExclusions =
    query.excluded.length > 0 ? typed.replace(/(?:^|\s)-(?:"[^"]*"|\S+)/g, "") : typed;
  const forms = new Set([typed, withoutExclusions.replace(/["“”]|\*(?=\s|$)/g, "").trim()]);
  const isPrefix = query.clauses.at(-1)?.type === "prefix";
  for (const ignoreCase of [false, true]) {
    for (const form of forms) {
      const span = bestLiteral(text, (rest) => findLiteral(rest, form, { ignoreCase, isPrefix }));
      if (span) return { ...span, exact: ignoreCase ? OTHER_CASE : 1 };
    }
  }
  return undefined;
}

/** Of the places that `find` gives one after another, the first that answers best. */
function bestLiteral(text: string, find: (rest: string) => Span | undefined): Span | undefined {
  let best: (Span & { value: number }) | undefined;
  for (let from = 0, judged = 0; judged < MOST_JUDGED && best?.value !== MOST_ANSWER_VALUE; judged++) {
    const found = find(text.slice(from));
    if (!found) break;
    const span = { start: from + found.start, end: from + found.end };
    const value = answerValue(text, span);
    if (!best || value > best.value) best = { ...span, value };
    from = span.end;
  }
  return best;
}

/** Overlapping matches, such as the pairs of a Chinese sentence, are one place. */
function countPlaces(matches: readonly Match[]): number {
  let count = 0;
  let reached = 0;
  for (const { start, end } of matches) {
    if (start >= reached) count++;
    reached = Math.max(reached, end);
  }
  return count;
}

/** The stretch whose distinct groups weigh most, with a little for sounding like an answer. Of equals, the shortest, then the first. */
function bestWindow(text: string, matches: readonly Match[], groupCount: number, width: number): Span {
  let best = { start: 0, end: 0, score: -Infinity };
  let judged = 0;
  const weights = new Float64Array(groupCount);
  for (let first = 0; first < matches.length; first++) {
    const opening = matches[first];
    if (!opening) break;
    const following = matches[first + 1];
    // A window that opens with a repeat holds no more than the next one, so only its sentence can make it better.
    const isRepeat = first > 0 && following?.group === opening.group && following.weight >= opening.weight;
    if (isRepeat && first > MOST_JUDGED) continue;
    weights.fill(0);
    let score = 0;
    let end = opening.end;
    for (let i = first, match = matches[i]; match; match = matches[++i]) {
      if (i > first && match.end - opening.start > width) break;
      const gain = match.weight - (weights[match.group] ?? 0);
      if (gain <= 0) continue;
      weights[match.group] = match.weight;
      score += gain;
      end = Math.max(end, match.end);
    }
    const isContender = score + MOST_ANSWER_VALUE > best.score - 1e-9;
    if (score > best.score + MOST_ANSWER_VALUE) judged = 0;
    if (isContender && judged++ < MOST_JUDGED) score += answerValue(text, { start: opening.start, end });
    const isTighter = score > best.score - 1e-9 && end - opening.start < best.end - best.start;
    if (score > best.score + 1e-9 || isTighter) best = { start: opening.start, end, score };
  }
  return best;
}
