import { type Clause, isVague, parseQuery, stopWords, tokenize } from "@backtrail/ranking";
import { plainText } from "../markdown/inline.js";
import { isRef, refsIn } from "../pages/citations.js";
import { DECISIONS, type Page, pageTitle } from "../pages/names.js";
import { passagesOf, type RawPassage } from "./passages.js";

/** A claim or a decision that bears on a question. */
export interface Passage {
  /** The path of its page. */
  page: string;
  /** Where it starts there, counted from 1. */
  line: number;
  /** Plain text, without its citations. */
  text: string;
  /** What it cites. */
  refs: string[];
  /** The day of its first citation or of its heading. */
  date: string | null;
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
  /** The most passages. Default: 5. */
  limit?: number;
  /** The least `match` of the best passage. Default: 0.55. */
  threshold?: number;
  /** The least `match` of any passage. Default: 0. */
  floor?: number;
  /** Keeps only passages that it accepts. It applies before the limit does. */
  filter?: (passage: Passage) => boolean;
}

/** What a word counts for when not the passage holds it, but its headings or another passage of the same source. */
const IN_HEADING = 0.9;
const IN_SIBLING = 0.6;
const VAGUE = 0.2;
/** They say what kind of answer is wanted, and an answer seldom repeats them. */
const FRAMING =
  /^(?:current(?:ly)?|latest|today|final(?:ly)?|pick(?:ed)?|choose|chose|prefer(?:red)?|cause[ds]?|reasons?|long|large|big|fix(?:ed)?|solved?|happens|handled?|uses|makes|means?|status|explain)$/i;
/** A word that no page holds is the surest sign that the wiki does not know. */
const MISSING = 1.5;
/** A passage after the first is shown if it holds this much of what the best one does. */
const RUNNER_UP = 0.6;
const MOST_CLAUSES = 64;
/** Passages are read word by word in batches, those first that may hold the most, until the reply is full. */
const BATCH = 60;
const MOST_BATCHES = 20;

interface Sought {
  /** Its stems, as they stand in a text's. */
  stems: string[];
  phrase: string;
  /** What any text that holds it contains, in lower case. */
  clue: string;
  weight: number;
  isRequired: boolean;
}

/** Ranks the passages of some pages for a question, or says that none answers it. */
export function queryPages(pages: readonly Page[], question: string, options: QueryOptions = {}): Answer {
  const { limit = 5, threshold = 0.55, floor = 0, filter } = options;
  const query = parseQuery(question.slice(0, 4000));
  // Some passage holds every word of "what is it".
  if (query.clauses.every(saysNothing)) return { answerable: false, passages: [], sources: [] };
  const folded = pages.map(({ markdown }) => fold(markdown));
  const sought = weighed(query.clauses.slice(0, MOST_CLAUSES).map(soughtFor), folded);
  const bound = (text: string) => share(sought, ({ clue }) => Number(text.includes(clue)));
  const lowest = Math.max(floor, threshold * RUNNER_UP);
  // A match is rounded, and its bound is not.
  const mayHold = (text: string) => bound(text) + 0.001 >= lowest;
  const candidates = pages
    .flatMap((page, at) => narrowed(page, folded[at] ?? "", mayHold))
    .flatMap(passagesOf)
    .map((raw) => ({ raw, bound: bound(fold(`${raw.title} ${raw.heading} ${raw.markdown}`)) }))
    .filter((each) => each.bound > 0)
    .map((each) => ({ ...each, order: each.bound + bound(each.raw.title.toLowerCase()) / 100 }))
    .sort((a, b) => b.order - a.order);

  const stemsOf = stemmer();
  const holds = (raw: RawPassage, { phrase }: Sought) => stemsOf(raw.markdown).includes(phrase);
  const [required, excluded] = [sought.filter(({ isRequired }) => isRequired), query.excluded.map(soughtFor)];
  const size = Math.max(BATCH, 20 * limit);
  const seen = new Map<string, Passage>();
  const passages: Passage[] = [];
  for (let batch = 0; batch < MOST_BATCHES && passages.length < limit; batch++) {
    const next = candidates.splice(0, size);
    if (batch > 0 && (next[0]?.bound ?? 0) < lowest) break;
    const ranked = next
      .filter(
        ({ raw }) => required.every((each) => holds(raw, each)) && !excluded.some((each) => holds(raw, each)),
      )
      .map(({ raw }) => scored(raw, sought, stemsOf))
      .sort((a, b) => b.score - a.score || b.day - a.day);
    for (const { passage } of ranked) {
      const first = seen.get(passage.text);
      if (first && first.page !== passage.page && !first.alsoOn.includes(passage.page))
        first.alsoOn.push(passage.page);
      if (first) continue;
      seen.set(passage.text, passage);
      const least = Math.max(floor, passages[0] ? passages[0].match * RUNNER_UP : threshold);
      if (passages.length < limit && passage.match >= least && (filter?.(passage) ?? true))
        passages.push(passage);
    }
  }
  return {
    answerable: passages.length > 0,
    passages,
    sources: [...new Set(passages.map(({ page }) => page))],
  };
}

function saysNothing(clause: Clause): boolean {
  return isVague(clause) || (clause.type === "word" && stopWords().has(clause.text.toLowerCase()));
}

/** The page with only the sections that pass a test, and empty lines for the others. Parsing them costs the most. */
function narrowed(page: Page, folded: string, passes: (folded: string) => boolean): Page | [] {
  if (!passes(folded)) return [];
  // Code can hold what looks like a heading.
  if (/^\s*(?:```|~~~)/m.test(folded)) return page;
  const start = page.page === DECISIONS ? /\n(?=## )/ : /\n(?=#{2,6} )/;
  const title = fold(pageTitle(page));
  const isKept = folded.split(start).map((section) => passes(`${title} ${section}`));
  if (!isKept.includes(true)) return [];
  const sections = page.markdown
    .split(start)
    .map((section, at) => (at === 0 || isKept[at] ? section : "\n".repeat(countOf(section, "\n"))));
  return { ...page, markdown: sections.join("\n") };
}

/** Weighs each word by its rarity in the pages. */
function weighed(sought: readonly Sought[], texts: readonly string[]): Sought[] {
  const occurrences = (part: string) => texts.reduce((sum, text) => sum + countOf(text, part), 0);
  const passages = occurrences("\n- ") + occurrences("\n## ");
  return sought.map((each) => {
    const count = occurrences(each.clue);
    const rarity = Math.log(1 + (passages + 22) / (count + 2));
    return { ...each, weight: each.weight * rarity * (count === 0 ? MISSING : 1) };
  });
}

function share(sought: readonly Sought[], heldOf: (each: Sought) => number): number {
  const whole = sought.reduce((sum, { weight }) => sum + weight, 0);
  return sought.reduce((sum, each) => sum + each.weight * heldOf(each), 0) / whole;
}

/** Gives the stems of a piece of a page, each between spaces. It reads no piece twice. */
function stemmer(): (markdown: string) => string {
  const read = new Map<string, string>();
  return (markdown) => {
    const stems =
      read.get(markdown) ??
      ` ${tokenize(readable(markdown))
        .flatMap(({ terms }) => terms)
        .join(" ")} `;
    read.set(markdown, stems);
    return stems;
  };
}

function scored(
  raw: RawPassage,
  sought: readonly Sought[],
  stemsOf: (markdown: string) => string,
): { passage: Passage; score: number; day: number } {
  const own = stemsOf(raw.markdown);
  const match = share(sought, (each) => {
    const near = Math.max(held(own, each), IN_HEADING * held(stemsOf(`${raw.title} ${raw.heading}`), each));
    if (near >= IN_SIBLING) return near;
    const siblings = raw.siblings.filter(({ markdown }) => fold(markdown).includes(each.clue));
    return Math.max(0, ...siblings.map(({ markdown }) => IN_SIBLING * held(stemsOf(markdown), each)));
  });
  const pairs = sought.filter(
    ({ phrase }, at) => at > 0 && own.includes(`${sought[at - 1]?.phrase.trimEnd()}${phrase}`),
  );
  const score =
    match +
    (0.15 * pairs.length) / sought.length +
    0.1 * share(sought, (each) => held(stemsOf(raw.title), each)) +
    (raw.page === DECISIONS ? 0.06 : 0) -
    (raw.markdown.includes("**Superseded**") ? 0.2 : 0) -
    (raw.markdown.startsWith("- Committed “") ? 0.1 : 0) -
    // What is only counted says less than what is quoted.
    (/^## (?:Role|Overview)$/.test(raw.heading) && / \d+ (?:session|source)s?\b/.test(raw.markdown)
      ? 0.15
      : 0);
  const days = [
    /\[(\d{4}-\d\d-\d\d)[\], ]/.exec(raw.markdown)?.[1],
    /\d{4}-\d\d-\d\d/.exec(raw.heading)?.[0],
  ];
  const date = days.find((day) => Date.parse(day ?? "")) ?? null;
  const { page, line } = raw;
  return {
    passage: {
      page,
      line,
      text: readable(raw.markdown),
      refs: refsIn(raw.markdown),
      date,
      match: Number(match.toFixed(3)),
      alsoOn: [],
    },
    score,
    day: Date.parse(date ?? "") || 0,
  };
}

/** A decision's heading ends like a sentence, and its links to other pages and its key are left out. */
function readable(markdown: string): string {
  const shown = markdown.replace(/^## (\[[\d-]+\] .*)/, "$1.").replace(/^\*\*(?:See|Session):\*\*.*/gm, "");
  return plainText(shown, isRef);
}

function soughtFor(clause: Clause): Sought {
  const stems = clause.tokens.flatMap(({ terms }) => terms);
  const parts = clause.tokens.flatMap((token) => token.parts);
  const longest = stems.reduce((best, stem, at) => (stem.length > (stems[best]?.length ?? 0) ? at : best), 0);
  const [stem = "", part = ""] = [stems[longest], parts[longest]];
  return {
    stems,
    phrase: ` ${stems.join(" ")}${clause.type === "prefix" ? "" : " "}`,
    // The stem of "retry" and "retries" is "retri", and that of "caching" is "cach".
    clue: stem.length > 3 && (!part.startsWith(stem) || /[ie]$/.test(stem)) ? stem.slice(0, -1) : stem,
    weight: isVague(clause) || FRAMING.test(clause.text) ? VAGUE : 1,
    isRequired: clause.type === "phrase",
  };
}

/** The words of a name such as `shop-api` count for less when they stand apart. */
function held(text: string, { phrase, stems }: Sought): number {
  if (text.includes(phrase)) return 1;
  return stems.length > 1 && stems.every((stem) => text.includes(` ${stem} `)) ? 0.7 : 0;
}

/** As the tokenizer folds it, and without the targets of links. */
function fold(text: string): string {
  const lower = text.replace(/\]\([^)\s]*\)/g, "]").toLowerCase();
  return lower.replace(/[\u00c0-\u024f]/g, (letter) => tokenize(letter)[0]?.parts[0] ?? letter);
}

function countOf(text: string, part: string): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) count++;
  return count;
}
