import { admit, afterCompaction, type Hint, NOTHING_TOLD, type Told } from "@backtrail/activity/hints";
import { hash } from "@backtrail/schema";
import type { HookRun } from "../hook-run.js";
import { stateFile } from "../state.js";
import { textInView } from "./in-view.js";
import { appendRecords, readRecords, sessionFile } from "./session-files.js";

/** One line of a session's file. Without a key it is a compaction. */
interface Entry {
  timestamp: string;
  /** The hash of a hint's key, since a key can hold words of history. */
  key?: string;
  /** Set when the hint was given, and not just found to be in view. It names the run that gave it. */
  claim?: string;
}

/** A sub-agent has a context of its own, so it is told apart from its session. */
function fileOf({ env, report }: HookRun): string {
  return sessionFile(env, report.sessionId, report.agentId ? `told.${report.agentId}` : "told");
}

export function noteCompaction(hookRun: HookRun): void {
  appendRecords(hookRun, fileOf(hookRun), [{}]);
}

/**
 * Picks the hint that a session is to get, and notes it. Hooks run in parallel and may wait for no lock, so each
 * appends its claim and reads the file again: the order of the lines says which claims stand.
 */
export function firstUntold(hookRun: HookRun, hints: readonly Hint[]): Hint | undefined {
  if (hints.length === 0) return undefined;
  const { sessionId, provider } = hookRun.report;
  const file = fileOf(hookRun);
  const known = toldBy(readRecords<Entry>(file));
  const candidates = hints.map((hint) => ({ ...hint, key: hashed(hint.key) }));
  const { hint, told } = admit(candidates, { sessionId, told: known, inView: () => textInView(hookRun) });
  const claim = `${process.pid} ${Date.now()}`;
  const news = told.keys.slice(known.keys.length);
  appendRecords(
    hookRun,
    file,
    news.map((key) => (key === hint?.key ? { key, claim } : { key })),
  );
  if (!hint) return undefined;

  const all = readRecords<Entry>(file);
  const place = all.findIndex((entry) => entry.claim === claim);
  if (place < 0 || !admit([hint], { sessionId, told: toldBy(all.slice(0, place)), inView: () => "" }).hint)
    return undefined;
  // `from` lets `forget` find the line when the session that the hint came from goes.
  const given = { provider, kind: hint.kind, ref: hint.ref, from: hint.sessionId };
  appendRecords(hookRun, stateFile(hookRun.env, "../hints.jsonl"), [given]);
  return hint;
}

function toldBy(entries: readonly Entry[]): Told {
  const last = entries.findLastIndex(({ key }) => !key);
  const standing = entries
    .slice(last + 1)
    .filter(({ key }, at, all) => all.findIndex((other) => other.key === key) === at);
  return {
    ...(last < 0 ? NOTHING_TOLD : afterCompaction(Date.parse(entries[last]?.timestamp ?? ""))),
    keys: standing.flatMap(({ key }) => key ?? []),
    given: standing.filter(({ claim }) => claim).length,
  };
}

function hashed(text: string): string {
  return hash(0, text).toString(36);
}
