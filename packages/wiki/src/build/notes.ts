import { sentencesOf, termsOf } from "@backtrail/ranking";
import { LONGEST_TITLE } from "../pages/layout.js";
import type { Place, Source, SourceEntry, SourceName } from "../source.js";
import type { Wiki } from "../storage/wiki.js";
import { clipped, oneLine } from "../text.js";
import { type Concept, conceptsIn } from "./concepts.js";
import { citedDecisions, type Decision, type DecisionFinder, declaredDecisions } from "./decisions.js";
import { best, paragraphsOf, placeFieldsOf, type Quote, quotesOf } from "./quotes.js";

/** Raised when {@link takeNotes} comes to read a source differently. Notes of another version must be taken again. */
export const NOTES_VERSION = 2;

/** All that a build needs of one source. It is plain JSON, so it can be kept for as long as the source is unchanged. */
export interface Notes {
  /** The source that they were taken from. */
  source: SourceName;
  /** @internal */
  span: [first: Place, last: Place] | null;
  /** @internal */
  time: number;
  /** @internal */
  quotes: Quote[];
  /** @internal */
  commits: Quote[];
  /** @internal */
  decisions: Decision[];
  /** @internal */
  open: Quote[];
  /** @internal */
  rules: Quote[];
  /** @internal */
  changes: (Place & { files: string[]; commit?: string })[];
  /** @internal */
  concepts: Concept[];
}

const MOST_QUOTES = 24;
const MOST_COMMITS = 5;
const MOST_CHANGES = 40;
const OPEN = /^(?:open questions?|unresolved|still open|undecided): .{10}/i;
/** A prohibition in a prompt, with no word that ties it to the task at hand. */
const RULE =
  /^(?:whatever we do, |please )?(?:never|always|do not ever|(?:do not|don['’]t) (?:touch|modify|edit)) \w/i;
const PASSING = /\b(?:mind|yet|for now|any (?:other )?files?|anything|this|these)\b/i;

/**
 * Picks out of a source what pages may quote and count, with secrets masked by the wiki's rules.
 *
 * @param findDecisions - Is given the entries once they are masked. By default, only entries marked `decision` and
 * sentences such as "we decided to" count.
 */
export function takeNotes(
  wiki: Wiki,
  given: Source,
  findDecisions: DecisionFinder = declaredDecisions,
): Notes {
  const { entries, ...name } = wiki.masked(given);
  const source = { ...name, title: oneLine(name.title) };
  const [first, last] = [entries[0], entries.at(-1)];
  const quotes = best(quotesIn(entries), MOST_QUOTES).map(({ asked, ...quote }) => {
    // A session without a title is called by its first prompt.
    const isTitle = asked?.startsWith(source.title.slice(0, 60)) && asked.length <= LONGEST_TITLE;
    return asked && !isTitle ? { ...quote, asked } : quote;
  });
  const decisions = citedDecisions(entries, findDecisions(entries));
  const commits = entries
    .flatMap((entry) => (entry.commits ?? []).map((subject) => noted(entry, subject)))
    .slice(-MOST_COMMITS);
  const headlines = [...commits, ...decisions.filter(({ accepted }) => !accepted)].map(({ text }) => text);
  return {
    source,
    span: first && last ? [placeFieldsOf(first), placeFieldsOf(last)] : null,
    time: first?.time ?? 0,
    quotes,
    commits,
    decisions,
    open: entries.flatMap((entry) =>
      paragraphsOf(entry.text)
        .filter((text) => entry.role === "open" || OPEN.test(text))
        .map((text) => noted(entry, text)),
    ),
    rules: entries
      .filter(({ role, text }) => role === "prompt" && text.length < 1000)
      .flatMap((entry) =>
        paragraphsOf(entry.text)
          .flatMap(sentencesOf)
          .filter((text) => RULE.test(text) && !PASSING.test(text) && termsOf(text).size >= 3)
          .map((text) => noted(entry, text)),
      ),
    changes: changesIn(entries).slice(-MOST_CHANGES),
    concepts: conceptsIn(source.title, headlines, quotes),
  };
}

function noted(entry: SourceEntry, text: string): Quote {
  return { ...placeFieldsOf(entry), text: clipped(text, 300), worth: 0 };
}

/** Of an agent's replies to one prompt, only the last says how things stand. */
function quotesIn(entries: readonly SourceEntry[]): Quote[] {
  const quotes: Quote[] = [];
  let prompt: SourceEntry | undefined;
  for (const [at, entry] of entries.entries()) {
    if (entry.role === "prompt") prompt = entry;
    else if (
      entry.role !== "open" &&
      !entry.symptom &&
      !(entry.role === "reply" && entries[at + 1]?.role === "reply")
    )
      quotes.push(
        ...quotesOf(entry, entry.role === "reply" ? prompt : undefined, (prompt ?? entry) === entries[0]),
      );
  }
  return quotes;
}

function changesIn(entries: readonly SourceEntry[]): Notes["changes"] {
  return entries.flatMap((entry, at) => {
    if (!entry.files?.length) return [];
    const commit = entries.slice(at).find(({ commits }) => commits?.length)?.commits?.[0];
    return { ...placeFieldsOf(entry), files: entry.files.slice(0, 20), ...(commit && { commit }) };
  });
}
