import { observeSession, stableId, type TurnDigest } from "@backtrail/activity/digests";
import { placeKey, type SessionKey, type StoredObservation } from "@backtrail/schema";
import type { ActivityStore, Projection } from "@backtrail/store/projections";

/** All the observations of an origin, or only those of some turns. */
export interface Observed {
  notes: StoredObservation[];
  places?: string[];
}

/**
 * Observes a session again. Sessions mostly just grow, so a bookmark keeps the first turn that may still change, with
 * a stamp of all before it. While that stamp holds, only the end of the session is read.
 */
export function observeAgain(
  activity: ActivityStore,
  store: Projection,
  session: SessionKey,
  isWhole: boolean,
): Observed {
  const bookmark = `bookmark ${stableId(session.sessionId, session.provider)}`;
  const bookmarkAt = (turn: number) => `${turn} ${stableId(activity.stampBefore(session, turn))}`;
  const known = store.value<string>(bookmark) ?? "";
  const open = Number.parseInt(known, 10);
  const end = !isWhole && open >= 2 && known === bookmarkAt(open) ? endOf(activity, session, open) : null;
  const turns = end ?? activity.turnsOf(session);

  const last = turns.findLast(({ agentId }) => agentId === null);
  store.setValue(bookmark, last ? bookmarkAt(last.turn + Math.min(last.commits.length, 1)) : "");
  const notes = observeSession(turns);
  if (!end) return { notes };
  // The first turn was observed before. It is read again only because the second may agree to its proposal.
  const places = end.slice(1).map(placeKey);
  return { notes: notes.filter(({ place = "" }) => places.includes(place)), places };
}

/** The main thread from two turns before `open`. Null where earlier turns bear on it, as they do on a commit. */
function endOf(activity: ActivityStore, session: SessionKey, open: number): TurnDigest[] | null {
  const turns = activity.turnsFrom(session.sessionId, null, open - 2, 2 ** 30);
  const isPlain = turns.every(
    ({ provider, turn, time, abandoned, commits }, at) =>
      provider === session.provider &&
      turn === open - 2 + at &&
      time !== null &&
      !abandoned &&
      (turn < open || commits.length === 0),
  );
  return isPlain && turns.length > 2 ? turns : null;
}
