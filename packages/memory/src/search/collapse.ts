import type { Candidate } from "./candidate.js";

/**
 * From this many terms on, equal digests mean the same text. Below it, two sessions may well say the same
 * thing for reasons of their own, and a number may be all that matters.
 */
const TELLING_LENGTH = { tool: 12, talk: 20 };
/** Only these many of a hit's duplicates are named, since each costs a read. */
const MOST_DUPLICATES = 5;
const COMPARED = 8;
/** A score within this share of another differs from it by little more than recency. */
const TIE = 0.97;

function isTool({ ranked }: Candidate): boolean {
  return ranked.kind === "toolInput" || ranked.kind === "toolResult";
}

/** Folds near-identical hits: a file read twice, a log printed again, a sub-agent's report as its caller got it. */
export class Collapser {
  readonly #kept = new Map<string, Candidate[]>();
  /** Plans and sub-agents' tasks, and the calls that may hold them. */
  readonly #tasks: Candidate[] = [];
  readonly #signature: (candidate: Candidate) => string;

  /** @param signature - Tells apart texts that differ in a number that the query asks for. */
  constructor(signature: (candidate: Candidate) => string) {
    this.#signature = signature;
  }

  /** Returns the earlier candidate that this one repeats, if any. */
  fold(candidate: Candidate): Candidate | undefined {
    const digest = candidate.record?.digest;
    if (!digest) return undefined;
    const key = `${digest} ${candidate.ranked.abandoned} ${this.#signature(candidate)}`;
    const similar = this.#kept.get(key) ?? [];
    const original =
      similar.slice(-COMPARED).find((kept) => repeats(candidate, kept)) ??
      this.#tasks.slice(-COMPARED).find((kept) => hands(kept, candidate) || hands(candidate, kept));
    if (!original) {
      similar.push(candidate);
      this.#kept.set(key, similar);
      if (candidate.ranked.kind === "toolInput" || isTask(candidate)) this.#tasks.push(candidate);
      return undefined;
    }
    original.duplicateCount++;
    if (original.duplicates.length < MOST_DUPLICATES) original.duplicates.push(candidate);
    return original;
  }
}

function isTask({ ranked }: Candidate): boolean {
  return ranked.kind === "task" || ranked.kind === "plan";
}

/** The call that starts a sub-agent holds its task, and the one that saves a plan holds that, with a few words more. */
function hands(call: Candidate, task: Candidate): boolean {
  if (call.ranked.kind !== "toolInput" || !isTask(task)) return false;
  // A plan may be shown in the session that built it, but was saved in the one that made it.
  if (task.ranked.kind === "task" && call.ranked.session !== task.ranked.session) return false;
  return (
    task.ranked.length * 2 + TELLING_LENGTH.talk >= call.ranked.length && call.text.includes(task.text.trim())
  );
}

function numbersOf({ text }: Candidate): string | undefined {
  return text.match(/\d+/g)?.join();
}

function repeats(a: Candidate, b: Candidate): boolean {
  if (a.ranked.kind === "plan" && b.ranked.kind === "plan") return a.text === b.text;
  const least = isTool(a) && isTool(b) ? TELLING_LENGTH.tool : TELLING_LENGTH.talk;
  if (Math.min(a.ranked.length, b.ranked.length) >= least) {
    // In a log, numbers are mostly times and ids. In talk, one may be the decision.
    return (isTool(a) && isTool(b)) || numbersOf(a) === numbersOf(b);
  }
  const isEcho = isTool(a) || isTool(b) || a.record?.agentId !== b.record?.agentId;
  return isEcho && a.ranked.session === b.ranked.session && a.text.trim() === b.text.trim();
}

/**
 * Of a hit and its duplicates, the one to show: what was said before its echo, and the first time before later ones.
 *
 * @param mayChangeSession - Also consider the copies in other sessions that fit the query as well.
 */
export function representative(candidate: Candidate, mayChangeSession: boolean): Candidate {
  const tie = TIE * (candidate.ranked.score - (candidate.ranked.explain.exact ?? 0));
  const isRival = (each: Candidate) =>
    each.group === candidate.group || (mayChangeSession && each.ranked.score >= tie);
  const order = (a: Candidate, b: Candidate) =>
    Number(isTool(a)) - Number(isTool(b)) || a.ranked.time - b.ranked.time;
  const [first = candidate] = [candidate, ...candidate.duplicates.filter(isRival)].sort(order);
  if (first === candidate) return candidate;
  first.duplicates.push(candidate, ...candidate.duplicates.filter((each) => each !== first));
  first.duplicateCount = candidate.duplicateCount;
  first.ranked = { ...first.ranked, score: candidate.ranked.score, explain: candidate.ranked.explain };
  return first;
}
