import { parseRef } from "@backtrail/schema";
import { type RemoveOptions, removeSources } from "./forget.js";
import type { WikiChanges } from "./storage/draft.js";
import type { Wiki } from "./storage/wiki.js";

/** Sessions and events that claims may cite. */
export interface CitedHistory {
  sessionIds?: Iterable<string>;
  eventIds?: Iterable<string>;
  /** For sessions that may have been resumed: claims that cite this turn or a later one stay. */
  firstKeptTurns?: ReadonlyMap<string, number>;
  /** Picks further refs. */
  includes?(ref: string): boolean;
}

/** Takes every claim that cites one of these sessions or events out of a wiki. */
export function removeHistory(
  wiki: Wiki,
  { sessionIds = [], eventIds = [], firstKeptTurns, includes }: CitedHistory,
  options: Pick<RemoveOptions, "dryRun" | "wholePages"> = {},
): WikiChanges {
  const gone = new Set([...sessionIds, ...eventIds]);
  const isNamed = (text: string) => {
    const ref = parseRef(text);
    if (ref?.type !== "session") return ref !== null && gone.has(ref.eventId);
    const turn = Number(/^backtrail:\/\/[^/]+\/turn\/(\d+)/.exec(text)?.[1]);
    if (turn >= (firstKeptTurns?.get(ref.sessionId) ?? Infinity)) return false;
    // A person may have pasted a short ref.
    const isStart = (id: string) => ref.sessionId.length >= 8 && id.startsWith(ref.sessionId);
    return gone.has(ref.sessionId) || (ref.anchor === null && [...gone].some(isStart));
  };
  return removeSources(wiki, {
    ids: [...gone],
    isTheirs: (ref) => isNamed(ref) || Boolean(includes?.(ref)),
    ...options,
  });
}
