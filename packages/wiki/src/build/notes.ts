import { countShared, termsOf } from "@backtrail/ranking";
import type { Source, SourceEntry, SourceName, SourceRuling } from "../source.js";
import type { Wiki } from "../storage/wiki.js";
import { clipped, oneLine } from "../text.js";
import { type Concept, conceptsIn } from "./concepts.js";
import { type Decision, decisionsOf } from "./decisions.js";
import { best, paragraphsOf, placeFieldsOf, type Quote, quoteOn, quotesIn } from "./quotes.js";

/** Raised when {@link takeNotes} comes to read a source differently. Notes of another version must be taken again. */
export const NOTES_VERSION = 9;

/** All that a build needs of one source. It is plain JSON, so it can be kept for as long as the source is unchanged. */
export interface Notes {
  /** The source that they were taken from. */
  source: SourceName;
  /** @internal */
  time: number;
  /** @internal */
  quotes: Quote[];
  /** @internal */
  decisions: Decision[];
  /** @internal */
  open: Quote[];
  /** @internal */
  rules: SourceRuling[];
  /** @internal */
  changes: { label: string; files: string[] }[];
  /** @internal */
  concepts: Concept[];
}

const MOST_QUOTES = 30;
const MOST_CHANGES = 40;
const OPEN = /^(?:open questions?|unresolved|still open|undecided): .{10}/i;

/** Picks out of a source what pages may quote, with secrets masked by the wiki's rules. */
export function takeNotes(wiki: Wiki, given: Source): Notes {
  const { entries, rulings, struck = [], ...name } = wiki.masked(given);
  const source = { ...name, title: oneLine(name.title) };
  const decisions = decisionsOf(entries, rulings);
  for (const decision of decisions) decision.reply = replyTo(decision, entries);
  const rules = rulings?.filter(({ type }) => type === "rule") ?? [];
  const cited = new Set(decisions.map(({ ref }) => ref));
  const quotable = entries.filter(
    ({ role, ref, isApproved }) => role !== "decision" && (role !== "plan" || isApproved || cited.has(ref)),
  );
  // A quotation must not bring back what was struck, nor repeat what has a place of its own.
  const wrong = struck.map(termsOf);
  const told = [
    ...decisions.map(({ text, rationale, reply }) => `${text} ${(rationale ?? reply)?.text ?? ""}`),
    ...rules.map(({ summary }) => summary),
  ].map(termsOf);
  const isWanted = ({ text, asked = "" }: Quote) => {
    const [own, all] = [termsOf(text), termsOf(`${asked} ${text}`)];
    return (
      !wrong.some((terms) => countShared(terms, all) >= 0.8 * Math.min(terms.size, all.size)) &&
      !told.some((terms) => countShared(terms, own) >= 0.8 * own.size)
    );
  };
  const found = quotesIn(quotable).filter(isWanted);
  const quotes = best(found, MOST_QUOTES);
  const commits = entries.flatMap((entry) => entry.commits ?? []);
  const headlines = decisions.flatMap(({ text, symptom }) => (symptom ? [] : text));
  const reasons = decisions.flatMap(({ rationale }) => rationale?.text ?? []);
  return {
    source,
    time: entries[0]?.time ?? 0,
    quotes,
    decisions,
    open: entries.flatMap((entry) =>
      paragraphsOf(entry.text)
        .filter((text) => entry.role === "open" || (entry.role !== "plan" && OPEN.test(text)))
        .map((text) => ({ ...placeFieldsOf(entry), text: clipped(text, 300), worth: 0 })),
    ),
    rules,
    changes: changesIn(entries).slice(-MOST_CHANGES),
    concepts: conceptsIn([source.title, ...headlines], commits, [
      ...reasons,
      ...quotes.map(({ text }) => text),
    ]),
  };
}

/** What the agent answered to a decision that a prompt made without a reason. */
function replyTo({ rationale, label, text }: Decision, entries: readonly SourceEntry[]): Quote | undefined {
  const openings = text.split(" — context: ").map((words) => words.slice(0, 20).toLowerCase());
  const isOfPrompt = entries.some(
    (entry) =>
      entry.label === label &&
      entry.role === "prompt" &&
      openings.some((words) => entry.text.toLowerCase().includes(words)),
  );
  const reply = entries.findLast((entry) => entry.label === label && entry.role === "reply");
  return isOfPrompt && reply && !rationale ? quoteOn(reply, text) : undefined;
}

function changesIn(entries: readonly SourceEntry[]): Notes["changes"] {
  return entries.flatMap(({ label, files = [] }) =>
    files.length > 0 ? { label, files: files.slice(0, 20) } : [],
  );
}
