import {
  type Episode as EpisodeOf,
  episodeOf,
  errorLines,
  type FileStep,
  isTelling,
  outcomesOf,
  signatureOf,
  TURNS_AHEAD,
} from "@backtrail/activity";
import { RECALL_START } from "@backtrail/schema";
import type { ActivityStore, TurnDigest } from "@backtrail/store/projections";
import type { Core } from "../../core/core.js";
import { checkFilters } from "../../core/options/filters.js";
import type { View } from "../../core/workspace.js";
import { withActivity } from "../../read/digests/open.js";
import type { Outcome } from "../../read/digests/outcome-schema.js";
import { callingSession } from "../../read/sessions/resolve.js";
import { type FixOptions, fixOptions } from "./options.js";
import { addressOf, runOf } from "./runs.js";
import type { Fix, FixResult } from "./schemas.js";

/** This many turns more than the limit are followed, to find those that were solved. */
const SPARE_TURNS = 40;
const MOST_PARTIAL_SIGNATURES = 20;
const MOST_CHANGES = 12;
const MOST_COMMANDS = 5;

type Episode = EpisodeOf<TurnDigest>;
type Filter = Parameters<ActivityStore["failuresWith"]>[1];

/** A turn in which some of the signatures showed. */
interface Candidate {
  digest: number;
  time: number;
  signatures: string[];
  score: number;
}

export async function fix(core: Core, errorText: string, options: FixOptions): Promise<FixResult> {
  const limit = options.limit ?? fixOptions.limit.default;
  const { settings } = core.workspace;
  const filter = checkFilters(settings, options);
  const signatures = signaturesOf(errorText);

  const { episodes, total, stale } = await withActivity(core, options, ({ store, workspace, isStale }) => {
    const candidates = candidatesFor(store, signatures, filter);
    const caller = workspace.read(callingSession)?.sessionId;
    const followed = follow(store, candidates.slice(0, limit + SPARE_TURNS));
    // The caller's own unsolved failure is no news to it: that is what it is asking about.
    const news = followed.filter((episode) => episode.turn.sessionId !== caller || episode.passed);
    return {
      episodes: news.slice(0, limit),
      total: candidates.length - (followed.length - news.length),
      stale: isStale,
    };
  });
  const outcomes = await outcomesOf(
    settings,
    episodes.map(({ turn: { root, cwd }, changes }) => ({ root, cwd, changes, commits: [] })),
  );
  const fixes = core.workspace.read((view) =>
    episodes.map((episode, at) => describe(view, episode, signatures, outcomes[at] ?? null)),
  );
  return { marker: RECALL_START, signatures, fixes, total, stale };
}

/** The signatures of the pasted text's error lines, or else of its first three lines. */
function signaturesOf(errorText: string): string[] {
  const text = errorText.trim();
  const lines = errorLines(text);
  const meant = lines.length > 0 ? lines : text.split("\n", 3);
  return [...new Set(meant.map(signatureOf))].filter(isTelling);
}

/** A rare line, and one that comes early in the error, counts for more. */
function candidatesFor(store: ActivityStore, signatures: readonly string[], filter: Filter): Candidate[] {
  const candidates = new Map<number, Candidate>();
  for (const [position, asked] of signatures.entries()) {
    // Only the first line is worth a scan of all signatures.
    const similar = position === 0 ? store.signaturesAround(asked, MOST_PARTIAL_SIGNATURES) : [asked];
    const turns = similar.flatMap((signature) =>
      store.failuresWith(signature, filter).map(([digest, time]) => ({ digest, time: time ?? 0, signature })),
    );
    const counted = new Set<number>();
    for (const { digest, time, signature } of turns) {
      const candidate = candidates.get(digest) ?? { digest, time, signatures: [], score: 0 };
      candidates.set(digest, candidate);
      candidate.signatures.push(signature);
      if (!counted.has(digest))
        candidate.score += (signature === asked ? 1 : 0.5) / (1 + position) / Math.log(8 + turns.length);
      counted.add(digest);
    }
  }
  return [...candidates.values()].sort((a, b) => b.score - a.score || b.time - a.time);
}

/** The episodes of these turns, each once. Those that tell what was done come first. */
function follow(store: ActivityStore, candidates: readonly Candidate[]): Episode[] {
  const episodes = new Map<string, Episode & { score: number }>();
  for (const { digest, signatures, score } of candidates) {
    const turn = store.digest(digest);
    if (turn?.kind !== "turn") continue;
    const episode = episodeOf(
      store.turnsFrom(turn.sessionId, turn.agentId, turn.turn, TURNS_AHEAD),
      signatures,
    );
    if (!episode) continue;
    // Failures that end in one place are one episode, which starts with the first of them.
    const end = episode.passed?.ref ?? episode.last.ref;
    if (turn.turn < (episodes.get(end)?.turn.turn ?? Infinity)) episodes.set(end, { ...episode, score });
  }
  const tells = ({ passed, changes }: Episode) => Number(passed !== null || changes.length > 0);
  const worth = ({ passed, turn, changes, commands }: Episode) =>
    (turn.abandoned ? 0 : 4) + (passed ? 2 : 0) + Math.min(changes.length + commands.length, 1);
  return [...episodes.values()].sort(
    (a, b) => tells(b) - tells(a) || b.score - a.score || worth(b) - worth(a),
  );
}

function describe(view: View, episode: Episode, signatures: readonly string[], outcome: Outcome | null): Fix {
  const { turn, error, passed, last } = episode;
  const pasted = {
    step: 0,
    time: turn.time,
    ref: turn.ref,
    command: "",
    directory: turn.cwd,
    exitCode: null,
    ok: null,
  };
  const failed = episode.command ?? pasted;
  const commands = new Map(episode.commands.map((step) => [step.command, step]));
  return {
    sessionId: turn.sessionId,
    provider: turn.provider,
    project: turn.project,
    title: turn.title,
    match: signatureOf(error) === signatures[0] ? "same" : "partial",
    abandoned: turn.abandoned,
    failure: { ...runOf(view, failed), exitCode: failed.exitCode, error },
    attempts: episode.attempts,
    changes: lastChanges(episode.changes),
    commands: [...commands.values()].slice(-MOST_COMMANDS).map((step) => runOf(view, step)),
    passed: passed && runOf(view, passed),
    reply: last.replyRef === null ? null : { text: last.reply, ...addressOf(view, last.replyRef) },
    outcome,
  };
}

/** The last change of each file, since that is the one that worked. */
function lastChanges(changes: readonly FileStep[]): Fix["changes"] {
  const byPath = new Map(
    changes.map(({ path, added = [], removed = [], ref }) => [path, { path, added, removed, ref }]),
  );
  return [...byPath.values()].slice(-MOST_CHANGES);
}
