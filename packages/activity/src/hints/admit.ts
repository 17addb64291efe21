import type { Hint } from "./hint.js";

/** What a session has been told. It is plain JSON. */
export interface Told {
  /** The keys of the hints that it has had, or has had in view, since its last compaction. */
  keys: string[];
  /** How many it was given since then. */
  given: number;
  /** When it was last compacted, in epoch milliseconds. */
  compactedAt?: number;
}

/** The session that a hint is for. */
export interface Listener {
  sessionId: string;
  told: Told;
  /** The text that it has in view, which may be raw JSON. Called only when a hint would otherwise be given. */
  inView(): string;
}

/** The state of a new session. */
export const NOTHING_TOLD: Told = { keys: [], given: 0 };

/** The most hints between two compactions. */
const BUDGET = 8;
/** A quote is in view when this share of its runs of so many letters is. */
const [SHARE_IN_VIEW, RUN] = [0.6, 24];

/** A compaction takes earlier hints out of view, so they may be given again. */
export function afterCompaction(time: number): Told {
  return { ...NOTHING_TOLD, compactedAt: time };
}

/** Picks the first hint that is news to a session, within its budget. `told` is a new object if it has changed. */
export function admit(candidates: readonly Hint[], listener: Listener): { hint?: Hint; told: Told } {
  let { told } = listener;
  let view: string | undefined;
  for (const hint of candidates) {
    if (told.given >= BUDGET) break;
    const isOwn = hint.sessionId === listener.sessionId && hint.time >= (told.compactedAt ?? 0);
    if (isOwn || told.keys.includes(hint.key)) continue;
    told = { ...told, keys: [...told.keys, hint.key] };
    if (hint.quote) view ??= lettersOf(listener.inView());
    if (!holds(view ?? "", lettersOf(hint.quote))) return { hint, told: { ...told, given: told.given + 1 } };
  }
  return { told };
}

/** Text reads the same with or without markup and the escapes of JSON. */
function lettersOf(text: string): string {
  return text.toLowerCase().replace(/\\+[nrt]|[\s!-/:-@[-`{-~\u2010-\u2027]/g, "");
}

function holds(view: string, quote: string): boolean {
  const runs = quote.match(new RegExp(`.{${RUN}}|^.+`, "g")) ?? [];
  return runs.length > 0 && runs.filter((run) => view.includes(run)).length >= runs.length * SHARE_IN_VIEW;
}
