import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeClaudeSession } from "./claude.js";
import { writeCodexSession } from "./codex.js";
import { ECHOED_WORD, type Needle, type SessionDraft, Story } from "./story.js";

const DAY = 86_400_000;
/** A heavy user has 2.9 GB in about 1,800 sessions. */
const MEAN_SESSION_BYTES = 1.6e6;

export interface HistoryOptions {
  /** Megabytes to write, give or take one turn. Default: 300. */
  mb?: number;
  /** Default: 1. */
  seed?: number;
  /** The history covers the 180 days before this time. Default: the present. */
  now?: Date;
  /** Gives every session this size, in place of the usual spread. */
  sessionMb?: number;
}

export interface History {
  bytes: number;
  sessions: number;
  /** A word of the instructions that every session repeats. A search must not find it. */
  echoed: string;
  needles: Needle[];
}

/**
 * Fills `home` with made-up Claude Code and Codex transcripts. The same options give the same bytes.
 * The result is also saved there, as `needles.json`, once everything else is written.
 */
export function generateHistory(home: string, options: HistoryOptions = {}): History {
  const { mb = 300, seed = 1, sessionMb } = options;
  if (!(mb > 0 && Number.isFinite(mb))) throw new RangeError(`A history needs a size above 0 MB, not ${mb}.`);
  const now = options.now?.getTime() ?? Date.now();
  const story = new Story(seed, now);
  const { random } = story;
  const history: History = { bytes: 0, sessions: 0, echoed: ECHOED_WORD, needles: story.needles };
  while (history.bytes < mb * 1e6) {
    const session: SessionDraft = {
      id: random.uuid(),
      provider: random.chance(0.8) ? "claude" : "codex",
      project: random.pick(story.projects, 2.5),
      clock: now - DAY - Math.floor(random.next() * 180 * DAY),
      size: Math.min(
        sessionMb ? sessionMb * 1e6 : random.skewed(MEAN_SESSION_BYTES / 2.45, 1.3),
        mb * 1e6 - history.bytes,
      ),
      bytes: 0,
    };
    (session.provider === "claude" ? writeClaudeSession : writeCodexSession)(home, story, session);
    history.bytes += session.bytes;
    history.sessions++;
  }
  writeFileSync(join(home, "needles.json"), `${JSON.stringify(history, null, 1)}\n`);
  return history;
}
