import { countShared, termsOf } from "@backtrail/ranking";
import { claimIn, withoutLeadIn } from "./own-words.js";
import { programsIn } from "./programs.js";
import { areOpposed, restates } from "./restated.js";
import { reversalsIn, reverses } from "./reversal.js";

/** A decision or a rule of one project. */
export interface Settled {
  event_id: string;
  type: string;
  summary: string;
  rationale?: unknown;
  source?: string;
  session_id?: string;
  timestamp?: string;
  /** The id of the one that it was recorded to replace. */
  replaces?: unknown;
}

/** What the rest of a project's history says of a decision or a rule. */
export interface Standing {
  /** The ids of all that say the same, itself included, oldest first. */
  sayings: string[];
  /** The id of the one that stands for all: the latest, unless that restates a decision and leaves its reason out. */
  shown: string;
  /** The id of the later one that replaced it. */
  replacedBy?: string;
}

/** The share of their words that two wordings of one rule have in common. Decisions must be nearly the same. */
const LIKENESS: Readonly<Record<string, number>> = { rule: 0.6, decision: 0.9 };
/** The sources that report a decision, and those whose one sentence they may be reporting. */
const REPORTS = new Set(["reply", "wrapup"]);
const REPORTED = new Set(["choice", "prompt", "reply"]);
const LONGEST_REPORT_DELAY_MS = 2 * 60 * 60 * 1000;
const NEGATION = /\b(?:never|not|no|don'?t|stop|avoid)\b|n't\b|[不別别禁]/i;
/** Words of a rule that say who is bound and how firmly, and not to what. */
const FRAME =
  /\b(?:please|must|should|need to|have to|make sure|stop|avoid|use|using|add|adding|put|any|all|every|here|directly)\b/gi;
const EMPHASIS =
  /\b(?:always|never|ever|(?:don'?t|do not) forget to|remember to|from now on|going forward|don'?t|do not)\b/gi;
const GIVES_UP =
  /\b(?:instead of|rather than|in place of|(?:switch|migrate|move)\w* (?:\S+ ){0,4}?from|replace|stop using) (.+?)(?: (?:to|with|by|for|in|on|because|since)\b|[,;(—]|\.(?: |$)|$)/i;
const GIVES_UP_NUMBER = /\d[\w%]{0,8}(?: \w+){0,3} (?:instead of|rather than) (\d+(?:\.\d+)*)/i;
const DROPS =
  /^(?:(?:let'?s|we(?:'ll| will| should| can|'re| are)?) )?(?:remove|drop(?:ping)?|get rid of|(?:don'?t|no longer) need) (.+?)(?: (?:because|since|as|after all)\b|[,;(]|\.(?: |$)|$)/i;
/** The answer that gives a thing up: "Should we keep caching? No caching: …". */
const ANSWERS_NO = /\b(?:keep|still (?:use|need)) (\w+)\b[^?]*\? (?:no|drop|remove) \1\b/i;
/** A name in code that is put into, or taken out of, another. */
const CODE_EDIT = /\b(add|remove) `([\w.-]+)[^`]*` (?:to|from) (?:the )?`([^`]+)`/i;

/**
 * Folds repeats and restatements, and finds what was replaced: by name, by another answer to the same question, or by a later decision
 * on the same subject that gives up what this one chose.
 *
 * @param rulings - Those of one project, oldest first.
 */
export function standingsOf(rulings: readonly Settled[]): Map<string, Standing> {
  const standings = new Map<string, Standing>();
  const byTerm = new Map<string, Reading[]>();
  for (const each of rulings) {
    const read = readingOf(each);
    const related = [
      ...new Set(
        [...read.terms, ...read.programs.rivals].flatMap((term) => byTerm.get(term)?.slice(-50) ?? []),
      ),
    ].filter(({ type, standing }) => type === each.type && !standing.replacedBy);
    const same = related.find((earlier) => isRepeat(read, earlier));
    const restated = related.findLast((earlier) => isReportOf(read, earlier));
    const standing = (same ?? restated ?? read).standing;
    read.standing = standing;
    standing.sayings.push(each.event_id);
    standings.set(each.event_id, standing);
    if (restated?.standing !== standing) standing.shown = each.event_id;
    else if (read.hasReason || !restated.hasReason) {
      // What the proposal replaced must point at the entry that is listed.
      for (const other of standings.values())
        if (other.replacedBy === standing.shown) other.replacedBy = each.event_id;
      standing.shown = each.event_id;
    }
    const named = standings.get(String(each.replaces));
    if (named && named !== standing) named.replacedBy = each.event_id;
    if (same) continue;
    for (const earlier of related)
      if (earlier.standing !== standing && replaces(read, earlier))
        earlier.standing.replacedBy = standing.shown;
    for (const term of new Set([...read.terms, ...read.programs.chosen]))
      byTerm.get(term)?.push(read) ?? byTerm.set(term, [read]);
  }
  return standings;
}

type Reading = ReturnType<typeof readingOf>;

function readingOf(settled: Settled) {
  const { event_id: id, type, summary, source = "", replaces } = settled;
  const rationale = typeof settled.rationale === "string" ? settled.rationale : "";
  const [claim = ""] = summary.split(" — ", 1);
  const standing: Standing = { sayings: [], shown: id };
  const edit = CODE_EDIT.exec(summary);
  return {
    type,
    summary,
    source,
    standing,
    sessionId: settled.session_id,
    time: Date.parse(settled.timestamp ?? ""),
    hasReason: rationale !== "",
    reversals: type === "decision" ? reversalsIn(summary, rationale) : undefined,
    isCorrection: replaces !== undefined,
    terms: termsOf(type === "rule" ? gistOf(summary) : summary.replace(EMPHASIS, "")),
    numbers: summary.match(/\d+/g)?.join(),
    subject: termsOf(claim),
    givenUp: termsOf(GIVES_UP.exec(claim)?.[1] ?? ""),
    givenUpNumber: GIVES_UP_NUMBER.exec(claim)?.[1],
    chosenNumbers: new Set(claim.replace(GIVES_UP, "").match(/\d+(?:\.\d+)*/g)),
    dropped: termsOf(DROPS.exec(claim)?.[1] ?? ""),
    refused: termsOf(ANSWERS_NO.exec(summary)?.[1] ?? ""),
    edit: edit && { isAdding: edit[1]?.toLowerCase() === "add", what: `${edit[2]} ${edit[3]}` },
    programs: programsIn(claimIn(claim)),
    claim,
    isNegative: NEGATION.test(summary.replace(/(?:don'?t|do not) forget/i, "")),
    question: source === "answer" ? /^.{30,}?[?？]/.exec(summary)?.[0] : undefined,
  };
}

/** What a rule asks, without its reason and the circumstances that lead up to it. */
function gistOf(rule: string): string {
  const claim = claimIn(withoutLeadIn(rule));
  const gist = claim
    .replace(/^.* so (?=\w)/i, "")
    .replace(EMPHASIS, "")
    .replace(FRAME, "");
  return termsOf(gist).size >= 2 ? gist : claim.replace(EMPHASIS, "");
}

/** What a choice is limited to. Nothing, when it holds for the whole project. */
function scopeOf({ claim }: Reading): Set<string> {
  const limit = /\b(?:for|in|inside|under|when) (?!(?:this|the|our) (?:repo|project|codebase)).*/i.exec(
    claimIn(claim),
  );
  return termsOf(limit?.[0] ?? "");
}

function isRepeat(a: Reading, b: Reading): boolean {
  if (a.isCorrection || a.isNegative !== b.isNegative || a.numbers !== b.numbers) return false;
  if (countShared(a.givenUp, b.givenUp) < Math.max(a.givenUp.size, b.givenUp.size)) return false;
  const shared = countShared(a.terms, b.terms);
  // Where each has a word of its own, as in "never push to main" and "never push to staging", they may differ in it.
  const isWithin = shared === Math.min(a.terms.size, b.terms.size);
  const likeness = shared / (a.terms.size + b.terms.size - shared);
  return likeness >= (isWithin ? (LIKENESS[a.type] ?? 1) : 0.9) && !areOpposed(a.summary, b.summary);
}

/** The agent often ends a piece of work by saying once more what was agreed at its start. */
function isReportOf(later: Reading, earlier: Reading): boolean {
  return (
    later.type === "decision" &&
    REPORTS.has(later.source) &&
    REPORTED.has(earlier.source) &&
    later.sessionId !== undefined &&
    later.sessionId === earlier.sessionId &&
    later.time - earlier.time <= LONGEST_REPORT_DELAY_MS &&
    restates(later.summary, earlier.summary)
  );
}

function replaces(later: Reading, earlier: Reading): boolean {
  if (later.reversals && earlier.reversals && reverses(later.reversals, earlier.reversals)) return true;
  if (later.edit && later.edit.what === earlier.edit?.what)
    return later.edit.isAdding !== earlier.edit.isAdding;
  if (earlier.programs.chosen.some((name) => later.programs.rivals.includes(name))) {
    // "Use pnpm" ends "use yarn", but "use npm for the docs site" is only an exception to it.
    const scope = scopeOf(later);
    if (countShared(scope, scopeOf(earlier)) === scope.size) return true;
  }
  // The earlier one must open with the thing, and be about the same as the question in two more words.
  const [opening = ""] = earlier.subject;
  if (later.refused.has(opening) && !earlier.isNegative && countShared(earlier.subject, later.terms) >= 3)
    return true;
  if (later.question) return later.question === earlier.question;
  const { givenUp, givenUpNumber, dropped } = later;
  // Many things have the same number, so "5 instead of 8" must name all that the 8 was chosen for.
  if (givenUpNumber !== undefined) {
    const words = new Set([...earlier.subject].filter((term) => !/^\d/.test(term)));
    return (
      earlier.chosenNumbers.has(givenUpNumber) &&
      !earlier.isNegative &&
      countShared(words, later.subject) >= Math.max(2, words.size)
    );
  }
  // "Drop the XML export" ends "Add an XML export", but not a decision that is mostly about something else.
  if (
    dropped.size >= Math.max(2, earlier.subject.size / 2) &&
    earlier.dropped.size === 0 &&
    !earlier.isNegative
  )
    return (
      countShared(dropped, earlier.subject) === dropped.size && countShared(dropped, earlier.givenUp) === 0
    );
  if (givenUp.size === 0 || earlier.isNegative || countShared(givenUp, earlier.givenUp) > 0) return false;
  // "Polling instead of webhooks for stock" leaves "webhooks instead of polling for payments" alone.
  const [scope, earlierScope] = [scopeOf(later), scopeOf(earlier)];
  const isElsewhere = countShared(scope, earlier.subject) + countShared(earlierScope, later.subject) === 0;
  if (scope.size > 0 && earlierScope.size > 0 && isElsewhere) return false;
  const others = countShared(later.subject, earlier.subject) - givenUp.size;
  return (
    countShared(givenUp, earlier.subject) === givenUp.size &&
    others >= Math.max(1, (earlier.subject.size - givenUp.size) / 2)
  );
}
