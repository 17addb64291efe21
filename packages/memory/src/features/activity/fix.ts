import { type Episode, type FileStep, outcomesOf, signatureOf } from "@backtrail/activity";
import { findEpisodes, signaturesOf, type TurnDigest } from "@backtrail/activity/digests";
import { RECALL_START } from "@backtrail/schema";
import type { Core } from "../../core/core.js";
import { checkFilters } from "../../core/options/filters.js";
import { listOf } from "../../core/options/values.js";
import type { View } from "../../core/workspace.js";
import { withActivity } from "../../read/digests/open.js";
import type { Outcome } from "../../read/digests/outcome-schema.js";
import { callingSession } from "../../read/sessions/resolve.js";
import { type FixOptions, fixOptions } from "./options.js";
import { addressOf, runOf } from "./runs.js";
import type { Fix, FixResult } from "./schemas.js";

const MOST_CHANGES = 12;
const MOST_COMMANDS = 5;

export async function fix(core: Core, errorText: string, options: FixOptions): Promise<FixResult> {
  const limit = options.limit ?? fixOptions.limit.default;
  const { settings } = core.workspace;
  const filter = checkFilters(settings, options);
  const signatures = signaturesOf(errorText);
  const also = listOf(options.also)?.map(signaturesOf);

  const { episodes, total, stale } = await withActivity(core, options, ({ store, workspace, isStale }) => {
    const { episodes: followed, total } = findEpisodes(store, signatures, filter, limit, also);
    const caller = workspace.read(callingSession)?.sessionId;
    // The caller's own unsolved failure is no news to it: that is what it is asking about.
    const news = followed.filter((episode) => episode.turn.sessionId !== caller || episode.passed);
    return {
      episodes: news.slice(0, limit),
      total: total - (followed.length - news.length),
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

function describe(
  view: View,
  episode: Episode<TurnDigest>,
  signatures: readonly string[],
  outcome: Outcome | null,
): Fix {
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
