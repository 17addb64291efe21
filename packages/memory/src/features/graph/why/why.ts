import { existsSync } from "node:fs";
import { findCommit, outcomesOf } from "@backtrail/activity";
import { nodeKey } from "@backtrail/causal-graph";
import { authorsOfRef, COMMIT_HASH, commonFields, type Named } from "@backtrail/causal-graph/stored";
import { groupBy } from "@backtrail/ranking";
import type { Core } from "../../../core/core.js";
import { directoryOf } from "../../../core/options/places.js";
import { type WhyOptions, whyOptions } from "../options.js";
import type { WhyResult } from "../schemas.js";
import { withSource } from "../source.js";
import { findNamed, fullPath } from "../targets.js";
import { aboutCommit } from "./commit.js";
import { explain } from "./explain.js";
import { aboutFile } from "./file.js";
import { aboutPullRequest } from "./pull-request.js";
import type { Question } from "./question.js";

const HEAD = /^HEAD(?:[~^]\d*)*$/;

export async function why(core: Core, given: string, options: WhyOptions): Promise<WhyResult> {
  const target = given.trim();
  const limit = options.limit ?? whyOptions.limit.default;
  const task = { onProgress: options.onProgress, signal: options.signal };
  // Git is asked while the lock is not held, so that nobody waits for it.
  const named = await withSource(core, task, (source) => findNamed(source, target));
  const { answer, judged, ...question } = await questionOf(core, target, named, { ...options, limit });
  const { fields, explained, told } = await withSource(core, task, (source) => {
    const {
      authors,
      notice = null,
      paths = [],
      total = authors.length,
      kind = question.kind,
    } = answer(source);
    const explained = authors
      .slice(0, limit)
      .map((author) => ({ ...author, ...explain(source, author, question.commit) }));
    const steps = explained.flatMap(({ entry }) => [...entry.before, ...entry.after]);
    const notes = [
      ...explained.map(({ note }) => note),
      ...source.store.find(steps.map(({ observation }) => observation.id)),
    ];
    return {
      fields: commonFields(source, options, notes, { keys: notes.map(({ id }) => nodeKey.observation(id)) }),
      explained,
      told: { kind, notice, paths, total },
    };
  });

  const open = explained.filter(({ outcome, relation }) => outcome === undefined && relation !== "mention");
  const whole = judged && {
    root: judged.checkout,
    cwd: judged.checkout,
    changes: [],
    commits: [{ sha: judged.sha, subject: "", ref: "", step: 0, time: null, branch: null }],
  };
  const outcomes = await Promise.all(
    [...groupBy(open, ({ path }) => path ?? "")].map(async ([path, group]) => {
      const works = group.map(({ work }) => whole ?? work);
      const found = await outcomesOf(core.workspace.settings, works, { path: path || undefined });
      return group.map((each, position) => [each, found[position]] as const);
    }),
  );
  const outcomeOf = new Map(outcomes.flat());
  const entries = explained.map((each) => ({
    ...each.entry,
    outcome: each.outcome ?? outcomeOf.get(each) ?? null,
  }));
  return { ...fields, target, ...question, ...told, entries };
}

async function questionOf(
  core: Core,
  target: string,
  named: Named | null,
  options: WhyOptions & { limit: number },
): Promise<Question> {
  const { settings } = core.workspace;
  const notes = named && "notes" in named ? named.notes : [];
  const note = notes[0]?.sha === undefined ? undefined : notes[0];
  const isFile = !options.indexOnly && existsSync(fullPath(settings, target, options.cwd));
  const isRevision = !named && !isFile && (COMMIT_HASH.test(target) || HEAD.test(target));
  if (note || isRevision) {
    const folder = note?.root ?? directoryOf(settings, options.cwd ?? ".");
    const revision = note?.sha ?? target;
    const needsGit = COMMIT_HASH.test(revision) || HEAD.test(revision);
    return aboutCommit(note, needsGit ? await findCommit(folder, revision, settings.env) : null);
  }
  if (named)
    return {
      kind: "ref",
      line: null,
      commit: null,
      answer: (source) => ({ authors: authorsOfRef(source, named) }),
    };

  const pullRequest = isFile ? null : await aboutPullRequest(core, target, options);
  return pullRequest ?? aboutFile(core, target, options);
}
