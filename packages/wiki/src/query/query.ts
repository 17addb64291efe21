import {
  type Clause,
  countShared,
  createTextIndex,
  fuseRankings,
  isVague,
  pairsOf,
  parseQuery,
  sentencesOf,
  stopWords,
  termsOf,
  wordsOf,
} from "@backtrail/ranking";
import { DECISIONS, type Page } from "../pages/names.js";
import { type PagePassage, passagesOf, QUOTED_ANSWER } from "./passages.js";
import { bearsOut } from "./premise.js";
import { SYNONYM, shareIn, upperBound, type WeighedClause, weigh } from "./weights.js";
import { ASKS_WHY, demandOf, explains, fitOf } from "./why.js";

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
const IN_GROUP = 0.5;
/** A passage that answers holds this much of the threshold in one sentence. Words far apart are often unrelated. */
const TOGETHER = 0.75;
/** For a "why", it must hold more where no two words of the question follow one another in it. */
const TOGETHER_UNPHRASED = 1;
/** Where the passages closest to a "why" give no reason, one that holds less than this share of their match is no stand-in. */
const NEAR_BEST = 0.75;
/** What a passage gains for each two words of the question that follow one another in it. */
const PHRASE = 0.2;
/** What a passage counts for when a later turn of its session answers too, since minds change in a talk. */
const REVISED = 0.5;
const CHOSEN = /(?:^|\s)(\S+) (?:rather than|instead of) /i;
/** A passage after the first is shown if it holds this much of what the best one does. */
const RUNNER_UP = 0.6;
const SUPERSEDED = /\bSuperseded (?:by|on) /;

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
  const weighed = weigh(clauses, pages, CHOSEN.exec(asked)?.[1]);
  // Parsing and indexing the passages that cannot be shown would take most of the time.
  const mayMatch = (markdown: string) => upperBound(weighed, markdown) >= threshold * RUNNER_UP;
  const candidates = pages
    .flatMap((page) => passagesOf(page, mayMatch))
    .filter(({ refs }) => cites?.(refs) ?? true);
  const indexOf = (textOf: (passage: PagePassage) => string) =>
    createTextIndex(candidates.map((passage, at) => ({ id: String(at), text: textOf(passage), passage })));
  const index = indexOf(({ text }) => text);
  const matchOf = matcher(
    candidates,
    weighed,
    index.holders(asked),
    indexOf(({ headings }) => headings).holders(asked),
  );
  const scores = new Map(
    index.search(asked, { limit: 40 * limit }).map(({ document, score }) => [document.id, score]),
  );
  const pairs = pairsOf(wordsOf(asked));
  const asksWhy = ASKS_WHY.test(asked);

  const scored = [...scores].flatMap(([id, score]) => {
    const [passage, { match, lacking }] = [candidates[Number(id)], matchOf(id)];
    if (!passage || match < threshold * RUNNER_UP) return [];
    const together = togetherIn(weighed, passage);
    const phrases = countShared(pairs, pairsOf(wordsOf(passage.text.replace(/["“”`]/g, ""))));
    const fit = asksWhy ? fitOf(weighed, passage.text) : 1;
    const prior = priorOf(passage) * (1 + PHRASE * phrases) * fit;
    const needed = threshold * (asksWhy ? demandOf(passage.text, phrases) : 1);
    const answers =
      match >= Math.min(1, needed) &&
      together >= threshold * (asksWhy && phrases === 0 ? TOGETHER_UNPHRASED : TOGETHER) &&
      (!asksWhy || (explains(weighed, passage, lacking) && bearsOut(asked, weighed, passage.text)));
    return { passage, match, answers, score: score ** 0.3 * match ** 3 * together * prior };
  });
  const ranked = scored
    .map((each) => {
      const isRevised = scored.some(({ answers, passage }) => answers && isLater(passage, each.passage));
      return { ...each, score: each.score * (isRevised && each.passage.page !== DECISIONS ? REVISED : 1) };
    })
    .sort((a, b) => b.score - a.score);
  const least = asksWhy ? NEAR_BEST * Math.max(...scored.map(({ match }) => match)) : 0;
  const top = ranked.find(({ answers, match }) => answers && match >= least);
  if (!top) return [];
  // A detail of a plan repeats more of the question, but the plan's decision has the reason.
  const isItsDecision = ({ page, refs, text }: PagePassage) =>
    page === DECISIONS && text.includes(" Rationale: ") && refs.some((ref) => top.passage.refs.includes(ref));
  const best =
    (asksWhy && ranked.find(({ passage, match }) => match >= threshold && isItsDecision(passage))) || top;

  const byText = new Map<string, Passage>();
  for (const { passage, match } of [best, ...ranked.filter((each) => each.match >= best.match * RUNNER_UP)]) {
    const { headings, group, ...shown } = passage;
    const first = byText.get(shown.text);
    if (!first) byText.set(shown.text, { ...shown, match, alsoOn: [] });
    else if (![first.page, ...first.alsoOn].includes(shown.page)) first.alsoOn.push(shown.page);
  }
  return [...byText.values()].slice(0, limit);
}

/** What was decided goes before what was only said, and what stands before what was superseded. */
function priorOf({ page, text }: PagePassage): number {
  return (page === DECISIONS ? 1.2 : 1) * (SUPERSEDED.test(text) ? 0.6 : 1);
}

/** The most of a question that one sentence holds. It counts for less with its headings, its prompt and its neighbour. */
function togetherIn(weighed: readonly WeighedClause[], { text, headings }: PagePassage): number {
  const [, asked = "", said = text] = QUOTED_ANSWER.exec(text) ?? [];
  const sentences = sentencesOf(said).flatMap((sentence) => sentence.split(/; | (?=Rationale: )/));
  return Math.max(
    0.8 * shareIn(weighed, [headings, asked, ...sentences.slice(0, 2)].join(" ")),
    ...sentences.map((sentence) => shareIn(weighed, sentence)),
  );
}

function isLater(a: PagePassage, b: PagePassage): boolean {
  const [first, second] = [a, b].map(({ refs }) => refs[0]?.split("/turn/") ?? []);
  return (
    first?.[0] === second?.[0] &&
    Number.parseInt(first?.[1] ?? "", 10) > Number.parseInt(second?.[1] ?? "", 10)
  );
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
  inText: readonly ReadonlySet<string>[],
  inHeadings: readonly ReadonlySet<string>[],
): (id: string) => { match: number; lacking: WeighedClause[] } {
  const groupOf = (id: string) => candidates[Number(id)]?.group;
  const groups = inText.map((ids, at) => new Set([...ids, ...(inHeadings[at] ?? [])].map(groupOf)));
  return (id) => {
    const terms = termsOf(candidates[Number(id)]?.text ?? "");
    const held = ({ synonyms }: WeighedClause, at: number) => {
      if (inText[at]?.has(id)) return 1;
      if (inHeadings[at]?.has(id) || synonyms.some((stem) => terms.has(stem))) return SYNONYM;
      return groups[at]?.has(groupOf(id)) ? IN_GROUP : 0;
    };
    const lacking = weighed.filter((clause, at) => held(clause, at) === 0);
    const share = weighed.reduce((sum, clause, at) => sum + clause.weight * held(clause, at), 0);
    return { match: lacking.some(({ isRequired }) => isRequired) ? 0 : Number(share.toFixed(3)), lacking };
  };
}
