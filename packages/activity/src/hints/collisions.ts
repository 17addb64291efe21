import { type Hint, hintOf } from "./hint.js";
import type { Intent } from "./intent.js";

/** For this long, another session's change to a file is worth a hint. */
export const COLLISION_MS = 45 * 60_000;

/** A change that a session made to a file. Times are epoch milliseconds. */
export interface LiveEdit {
  sessionId: string;
  provider: string;
  /** Absolute, so that another checkout's copy is another file. */
  path: string;
  time: number;
  /** What the session was last asked, or its title. May be empty. */
  doing: string;
  ref: string;
  /** When the session ended, if it has. */
  endedAt?: number;
}

/** The other live sessions that have lately changed a file which a call is about to change, the latest first. */
export function collisionHints(
  { files }: Intent,
  edits: readonly LiveEdit[],
  moment: { sessionId: string; time: number },
): Hint[] {
  return edits
    .filter(({ sessionId, time, endedAt = Infinity }) => {
      const age = moment.time - time;
      return sessionId !== moment.sessionId && age >= 0 && age <= COLLISION_MS && endedAt > moment.time;
    })
    .sort((a, b) => b.time - a.time)
    .flatMap(({ sessionId, provider, path, time, doing, ref }) => {
      const file = files.find((each) => each.path === path);
      if (!file || file.name === file.path) return [];
      const minutes = Math.max(1, Math.round((moment.time - time) / 60_000));
      const key = `collision ${sessionId} ${path}`;
      return hintOf({ kind: "collisions", key, ref, quote: "", sessionId, time }, [
        [`Another live ${provider} session changed this file ${minutes} min ago:`, file.name],
        ...(doing ? [["Its task:", doing] as const] : []),
      ]);
    });
}
