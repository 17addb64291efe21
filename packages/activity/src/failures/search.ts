import type { Digest, TurnDigest } from "../digests/model.js";
import { withDelegated } from "./delegated.js";
import { type Episode as EpisodeOf, episodeOf } from "./episode.js";
import { type Fault, faultsOf, fileIn, reportOf } from "./error-lines.js";
import { BOILERPLATE, SUMS_UP_FAILURE } from "./forms.js";
import { isTelling, signatureOf } from "./signature.js";
import { isSameFile } from "./trouble.js";

/** How many turns, from that of a failure, are searched for the run that passes. */
const TURNS_AHEAD = 10;
/** For this many open failures, so many turns of the project's later sessions are searched too. */
const [OPEN_FOLLOWED, LATER_TURNS] = [3, 30];
/** This many turns more than the limit are followed, to find those that were solved. */
const SPARE_TURNS = 40;
const MOST_PARTIAL_SIGNATURES = 20;
/** A part of an error that more signatures hold, or a later line that more turns had, tells no failure from another. */
const RARE = 5;
const MOST_WITH_A_WORD = 2000;
/** Such as `TS2345` or `E0308`, which people type by itself. */
const ERROR_CODE = /^[a-z]{1,4}\d{3,5}$/;
const STATUS_ORDER = ["fixed", "unconfirmed", "passed", "open"];

type Episode = EpisodeOf<TurnDigest>;

/** Digests that can be looked up by the errors in them. Errors that a project's passing runs print do not count. */
export interface FailureHistory<Filter = never> {
  /** The known signatures that hold a text, or make up most of it. */
  signaturesAround(text: string, limit: number): string[];
  /** The turns in which an error with this signature showed. */
  failuresWith(signature: string, filter: Filter): [digest: number, time: number | null][];
  /** The signatures that showed in several sessions, the most widespread first. */
  repeatedFailures(
    filter: Filter,
    limit: number,
  ): { signature: string; sessions: number; lastTime: number | null }[];
  digest(id: number): Digest | undefined;
  /** Up to `count` turns of a thread, from the one with this number on. */
  turnsFrom(sessionId: string, agentId: string | null, number: number, count: number): TurnDigest[];
  /** The turns of a session's sub-agents that began within a time, in epoch milliseconds. */
  agentTurns(sessionId: string, from: number, to: number): TurnDigest[];
  /** The next turns in time of the project's other sessions. */
  turnsAfter(digest: number, count: number): TurnDigest[];
}

/** A turn in which some of the signatures showed. */
interface Candidate {
  digest: number;
  time: number;
  signatures: string[];
  score: number;
}

/** A line of an error that is looked for. */
export interface Sought {
  signature: string;
  /** The file that it names. */
  file?: string;
}

/** The error lines of a pasted text, or else its first three lines. Lines that any failure has are left out. */
export function soughtIn(errorText: string): Sought[] {
  const report = reportOf(errorText);
  const plain = report.lines.filter((line) => !SUMS_UP_FAILURE.test(line) && !BOILERPLATE.test(line));
  const named = faultsOf(report, false);
  const faults: Pick<Fault, "line" | "file">[] =
    named.length > 0 ? named : plain.slice(0, 3).map((line) => ({ line }));
  const sought = faults.map(({ line, file = fileIn(line) }) => ({ signature: signatureOf(line), file }));
  return sought.filter(
    ({ signature }, at) =>
      (isTelling(signature) || ERROR_CODE.test(signature)) &&
      sought.findIndex((each) => each.signature === signature) === at,
  );
}

/**
 * Earlier failures with an error, each followed to its end, the best first. It follows some more than `limit`.
 * `total` counts the turns that had such a failure. Where the words fit too many errors to follow, `alternatives` has
 * their signatures.
 *
 * @param forms - The error, and then other forms of it.
 */
export function findEpisodes<Filter>(
  history: FailureHistory<Filter>,
  forms: readonly (readonly Sought[])[],
  filter: Filter,
  limit: number,
): { episodes: Episode[]; total: number; alternatives: string[] } {
  let candidates = candidatesFor(history, forms, filter);
  if (candidates.length === 0) {
    const fitting = [
      ...new Set(forms.flatMap(([first]) => (first ? withWordsOf(history, first, filter) : []))),
    ];
    const asForms = fitting.map((signature) => [{ signature }]);
    candidates = candidatesFor(history, asForms, filter, true);
    // One run can report the same mistake under many names, so many errors in few turns are still followed.
    if (Math.min(fitting.length, candidates.length) > RARE)
      return { episodes: [], total: 0, alternatives: fitting };
  }
  const episodes = follow(history, candidates.slice(0, limit + SPARE_TURNS), forms.flat());
  return { episodes, total: candidates.length, alternatives: [] };
}

/** An error that is typed from memory lacks its punctuation and some words, but has the rest in their order. */
function withWordsOf<Filter>(history: FailureHistory<Filter>, sought: Sought, filter: Filter): string[] {
  const wordsOf = (text: string): string[] => text.match(/<\w+>|[\p{L}\p{N}_]+/gu) ?? [];
  const words = wordsOf(sought.signature);
  const longest = words.reduce((best, word) => (word.length > best.length ? word : best), "");
  const hasAll = (signature: string) =>
    wordsOf(signature).reduce((next, word) => next + Number(word === words[next]), 0) === words.length;
  return history
    .signaturesAround(longest, MOST_WITH_A_WORD)
    .filter((signature) => hasAll(signature) && history.failuresWith(signature, filter).length > 0);
}

/** The episodes of the latest `count` turns that showed exactly this error, the best first. */
export function latestEpisodes<Filter>(
  history: FailureHistory<Filter>,
  sought: Sought,
  filter: Filter,
  count: number,
): Episode[] {
  return follow(history, candidatesFor(history, [[sought]], filter, true).slice(0, count), [sought]);
}

/** An error that showed in several sessions. */
export interface RecurringFailure {
  signature: string;
  sessions: number;
  /** Epoch milliseconds. */
  lastTime: number | null;
  /** The latest time that it was fixed, or else the latest that it showed. */
  episode: Episode;
}

/** The failures that keep coming back, the most widespread first. Lines that show together are one failure. */
export function recurringFailures<Filter>(
  history: FailureHistory<Filter>,
  filter: Filter,
  limit: number,
): RecurringFailure[] {
  const found: RecurringFailure[] = [];
  const listed: Set<number>[] = [];
  for (const repeated of history.repeatedFailures(filter, limit * 6)) {
    if (found.length === limit) break;
    const sought = [{ signature: repeated.signature }];
    const turns = candidatesFor(history, [sought], filter, true);
    if (listed.some((others) => turns.filter(({ digest }) => others.has(digest)).length > turns.length * 0.8))
      continue;
    const [episode] = follow(history, turns.slice(0, RARE), sought);
    if (!episode) continue;
    listed.push(new Set(turns.map(({ digest }) => digest)));
    found.push({ ...repeated, episode });
  }
  return found;
}

/** A rare line, and one that comes early in the error, counts for more. */
function candidatesFor<Filter>(
  store: FailureHistory<Filter>,
  forms: readonly (readonly Sought[])[],
  filter: Filter,
  isExact = false,
): Candidate[] {
  const candidates = new Map<number, Candidate>();
  for (const [position, { signature: asked }] of forms.flatMap((lines) => [...lines.entries()])) {
    // Finding similar signatures scans all of them, so it is done only for the error's first line.
    const around =
      position === 0 && !isExact ? store.signaturesAround(asked, MOST_PARTIAL_SIGNATURES) : [asked];
    const similar =
      around.length > RARE || around.includes(asked)
        ? [asked]
        : around.filter((known) => !isOtherName(known, asked));
    const turns = similar.flatMap((signature) =>
      store.failuresWith(signature, filter).map(([digest, time]) => ({ digest, time: time ?? 0, signature })),
    );
    for (const { digest, time, signature } of turns) {
      if (position > 0 && turns.length > RARE && !candidates.has(digest)) continue;
      const candidate = candidates.get(digest) ?? { digest, time, signatures: [], score: 0 };
      candidates.set(digest, candidate);
      candidate.signatures.push(signature);
      candidate.score +=
        (signature === asked ? 1 : 0.5) / Math.sqrt(1 + position) / Math.log(2 + turns.length);
    }
  }
  return [...candidates.values()].sort((a, b) => b.score - a.score || b.time - a.time);
}

/** Whether one signature is a single name that only begins the other's, as `TestParse` does `TestParseDate`. */
function isOtherName(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  return !short.includes(" ") && long.startsWith(short) && /\w/.test(long.charAt(short.length));
}

/** The episodes of these turns, each once. Those that tell what was done come first, and of them those in the same file. */
function follow(
  store: FailureHistory,
  candidates: readonly Candidate[],
  sought: readonly Sought[],
): Episode[] {
  const episodes = new Map<string, { episode: Episode; order: number[] }>();
  let followed = 0;
  for (const { digest, signatures, score } of candidates) {
    const turn = store.digest(digest);
    if (turn?.kind !== "turn") continue;
    const { file } = sought.find(({ signature }) => signature === signatures[0]) ?? sought[0] ?? {};
    const thread = store.turnsFrom(turn.sessionId, turn.agentId, turn.turn, TURNS_AHEAD);
    let episode = episodeOf(thread, signatures, file);
    if (episode && episode.status !== "fixed" && turn.agentId === null) {
      // A sub-agent that was at work before the failure was not sent to mend it.
      const [from, to] = [episode.command?.time ?? turn.time, thread.at(-1)?.endTime];
      const agents = from && to ? store.agentTurns(turn.sessionId, from, to) : [];
      const helped = agents.length > 0 ? episodeOf(withDelegated(thread, agents), signatures, file) : null;
      if (helped && STATUS_ORDER.indexOf(helped.status) < STATUS_ORDER.indexOf(episode.status))
        episode = helped;
    }
    if (episode?.status === "open" && followed++ < OPEN_FOLLOWED) {
      const later = episodeOf([...thread, ...store.turnsAfter(digest, LATER_TURNS)], signatures, file);
      if (later?.status === "fixed") episode = later;
    }
    if (!episode) continue;
    const status = STATUS_ORDER.indexOf(episode.status);
    const isHere = file !== undefined && episode.file !== undefined && isSameFile(file, episode.file);
    const order = [
      Number(status > 1),
      Number(!isHere),
      -score,
      Number(turn.abandoned),
      status,
      Number(!episode.passed),
    ];
    // Failures that end in one place are one episode, which starts with the first of them.
    const end = episode.passed?.ref ?? episode.last.ref;
    const known = episodes.get(end)?.episode.turn;
    const isEarlier =
      known?.sessionId === turn.sessionId && known.agentId === turn.agentId
        ? turn.turn < known.turn
        : (turn.time ?? 0) < (known?.time ?? Infinity);
    if (isEarlier) episodes.set(end, { episode, order });
  }
  return [...episodes.values()]
    .sort((a, b) => a.order.map((value, at) => value - (b.order[at] ?? 0)).find(Boolean) ?? 0)
    .map(({ episode }) => episode);
}
