import { type Episode, type FileStep, outcomesOf, signatureOf } from "@backtrail/activity";
import { findEpisodes, recurringFailures, soughtIn, type TurnDigest } from "@backtrail/activity/digests";
import { RECALL_START } from "@backtrail/schema";
import type { Core } from "../../core/core.js";
import { checkFilters } from "../../core/options/filters.js";
import { listOf } from "../../core/options/values.js";
import type { View } from "../../core/workspace.js";
import { withActivity } from "../../read/digests/open.js";
import type { Outcome } from "../../read/digests/outcome-schema.js";
import { callingSession } from "../../read/sessions/resolve.js";
import { isoTime } from "../../read/sessions/sessions.js";
import type { FixOptions } from "./options.js";
import { addressOf, runOf } from "./runs.js";
import type { Fix, FixResult } from "./schemas.js";

const MATCHES = 3;
const RECURRING = 10;
const MOST_ALTERNATIVES = 10;
const MOST_CHANGES = 12;
const MOST_COMMANDS = 5;

type Found = { episode: Episode<TurnDigest>; sessions?: number; lastTime?: number | null };

export async function fix(
  core: Core,
  errorText: string | undefined,
  options: FixOptions,
): Promise<FixResult> {
  const limit = options.limit ?? (errorText === undefined ? RECURRING : MATCHES);
  const { settings } = core.workspace;
  const filter = checkFilters(settings, options);
  const forms = [errorText ?? "", ...(listOf(options.also) ?? [])].map(soughtIn);
  const signatures = forms[0]?.map(({ signature }) => signature) ?? [];

  const { found, total, alternatives, stale } = await withActivity(
    core,
    options,
    ({ store, workspace, isStale: stale }) => {
      if (errorText === undefined) {
        const found: Found[] = recurringFailures(store, filter, limit);
        return { found, total: found.length, alternatives: [], stale };
      }
      const { episodes, total, alternatives } = findEpisodes(store, forms, filter, limit);
      const caller = workspace.read(callingSession)?.sessionId;
      // The caller's own unsolved failure is no news to it: that is what it is asking about.
      const news = episodes.filter(
        ({ turn, passed, status }) => turn.sessionId !== caller || passed || status === "fixed",
      );
      const found = news.slice(0, limit).map((episode): Found => ({ episode }));
      return { found, total: total - (episodes.length - news.length), alternatives, stale };
    },
  );
  const outcomes = await outcomesOf(
    settings,
    found.map(({ episode: { last, changes } }) => ({ root: last.root, cwd: last.cwd, changes, commits: [] })),
  );
  const fixes = core.workspace.read((view) =>
    found.map(({ episode, sessions, lastTime = null }, at) => ({
      ...describe(view, episode, outcomes[at] ?? null),
      match: sessions || signatureOf(episode.error) === signatures[0] ? "same" : "partial",
      ...(sessions && { recurrence: { sessions, last: isoTime(lastTime) } }),
    })),
  );
  return {
    marker: RECALL_START,
    signatures,
    fixes,
    total,
    alternatives: alternatives.slice(0, MOST_ALTERNATIVES),
    stale,
  };
}

function describe(view: View, episode: Episode<TurnDigest>, outcome: Outcome | null): Omit<Fix, "match"> {
  const { turn, error, passed, last, diagnosis } = episode;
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
    status: episode.status,
    fixedIn: last.sessionId !== turn.sessionId && episode.status === "fixed" ? last.sessionId : null,
    abandoned: turn.abandoned,
    failure: { ...runOf(view, failed), exitCode: failed.exitCode, error },
    attempts: episode.attempts,
    changes: lastChanges(episode.changes),
    commands: [...commands.values()].slice(-MOST_COMMANDS).map((step) => runOf(view, step)),
    passed: passed && runOf(view, passed),
    reply: diagnosis && { text: diagnosis.text, ...addressOf(view, diagnosis.ref) },
    outcome,
  };
}

/** Of each file, the change that tells most, which an episode lists last. */
function lastChanges(changes: readonly FileStep[]): Fix["changes"] {
  const byPath = new Map(
    changes.map(({ path, added = [], removed = [], ref }) => [path, { path, added, removed, ref }]),
  );
  return [...byPath.values()].slice(-MOST_CHANGES);
}
