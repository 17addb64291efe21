import { existsSync } from "node:fs";
import { join } from "node:path";
import { createRedactor } from "@backtrail/redact";
import { BacktrailError } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";
import { audit } from "../folder/audit.js";
import type { DataFolder, FolderSettings } from "../folder/data-folder.js";
import { SYNC_STATE } from "../folder/own-files.js";
import { counted, type Task } from "../task.js";
import { applyTombstones } from "./apply.js";
import { Cleaner } from "./cleaner.js";
import { ForgetFilter } from "./filter.js";
import { dataFilesHolding, type Probe } from "./find-in-files.js";
import { plan, type TextFinding } from "./plan.js";
import { readForgetting } from "./progress.js";
import type { ForgetRequest } from "./request.js";
import { changesOf, survey } from "./rewrite.js";
import { storeTombstone } from "./tombstone-records.js";
import type { Trace } from "./traces.js";

const NO_MATCH =
  "The text was not found here. It will be masked from now on, but a copy that differs from it may still be stored.";
const SYNC_HINT =
  "The shared folder and your other machines still hold it. Run `backtrail sync` here, and then on them.";

/** What a `forget` would change, and the way to carry it out. */
export interface ForgetPlan {
  /** The sessions that go whole. */
  sessions: { sessionId: string; provider: string; project: string; title: string }[];
  /** The sessions that stay with something masked in them, counts of events, and the files that change or go. */
  changes: { maskedSessions: string[]; removedEvents: number; maskedEvents: number; files: string[] };
  texts: TextFinding[];
  warnings: string[];
  /** Every id under which the forgotten sessions were known. */
  sessionIds: string[];
  /** Finds the forgotten text in any bytes. Null when no text was given. */
  probe: Probe | null;
  /** Writes the tombstone and applies it, which cannot be undone. Returns further warnings. */
  carryOut(): Promise<string[]>;
  /** Looks again, and gives the paths of the files in the data folder that still hold what should be gone. */
  remaining(): Promise<string[]>;
}

/**
 * Finds what forgetting something would change. Nothing is forgotten until `carryOut` is called.
 *
 * @throws `BacktrailError`: `session_not_found`, `ambiguous_session`, `project_not_found` or `too_general`.
 */
export async function planForget(
  folder: DataFolder,
  request: ForgetRequest,
  task: Task = {},
): Promise<ForgetPlan> {
  const { owner, paths } = folder;
  const [kind, ...others] = (["sessions", "projects", "before", "texts"] as const).filter(
    (key) => request[key] !== undefined,
  );
  if (
    !kind ||
    others.length > 0 ||
    request[kind]?.length === 0 ||
    !(Date.parse(request.before ?? "1970") <= Date.now())
  )
    throw new BacktrailError(
      "invalid_argument",
      "Name one thing to forget: sessions, projects, a time that has passed, or texts.",
    );
  await owner.refresh(task);
  const { named, gone, records, found, texts, probe, isNew } = await owner.exclusively(task.signal, () =>
    plan(folder, request, task),
  );
  const changes = changesOf(found);
  const own = new Tombstones([records.tombstone]);
  return {
    sessions: named.map(({ sessionId, provider, project, title }) => ({
      sessionId,
      provider,
      project,
      title: title(),
    })),
    changes,
    texts,
    warnings: [...hintsFor(folder, request), ...duplicatesLeft(folder, records.traces)],
    sessionIds: [...own.sessionIds, ...gone],
    probe,
    async carryOut() {
      const warnings = await owner.exclusively(task.signal, () => {
        // The survey still holds if no other tombstone has come, and all earlier ones have been applied.
        const { version, tombstones } = ForgetFilter.read(folder);
        const isSettled = tombstones.list.length === 0 || readForgetting(folder).settled === version;
        const known =
          isSettled && version === found.version ? { reach: found.reach, clean: found.clean } : { reach: {} };
        if (isNew) storeTombstone(folder, records);
        audit(folder, "forget", `Forgot ${probe ? "a text" : counted(named.length, "session")}`, {
          kind: kind.replace(/s$/, ""),
          sessions: named.length,
          files: changes.files.length,
        });
        return applyTombstones(folder, { ...task, ...known });
      });
      await owner.refresh(task);
      return [
        ...warnings,
        ...(probe && isNew && changes.files.length === 0 ? [NO_MATCH] : []),
        ...(existsSync(join(paths.state, SYNC_STATE)) ? [SYNC_HINT] : []),
      ];
    },
    async remaining() {
      if (probe) return dataFilesHolding(folder, probe, task, found.clean);
      const cleaner = new Cleaner(ForgetFilter.read(folder));
      const left = await owner.exclusively(task.signal, () =>
        survey(folder, cleaner, { ...task, reach: found.reach, clean: found.clean }),
      );
      return changesOf(left).files.map((name) => join(paths.data, name));
    },
  };
}

function duplicatesLeft({ formats }: DataFolder, traces: readonly Trace[]): string[] {
  const going = new Set(traces.map(({ forgotten }) => forgotten));
  return traces.flatMap(({ provider, forgotten, ancestors }) => {
    const left = formats(provider)?.guessesParent ? ancestors.filter((id) => !going.has(id)) : [];
    return left.length > 0
      ? `${forgotten} shares turns with ${left.join(", ")}. Any of them may be the original, so those turns stay until you forget each.`
      : [];
  });
}

function hintsFor({ config }: FolderSettings, { texts, projects }: ForgetRequest): string[] {
  if (projects)
    return [
      'New sessions of this project will be kept. To stop that, add it to "exclude.projects" in config.json.',
    ];
  const text = texts?.[0]?.text;
  if (text === undefined || createRedactor(config.redaction).redact(text) === text) return [];
  return [
    "The text holds a secret of a known shape, which was masked before it was stored. What stands around that mask is kept.",
  ];
}
