import { join } from "node:path";
import { Archive } from "@backtrail/archive";
import { createRedactor } from "@backtrail/redact";
import { RECALL_START } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";
import type { Settings } from "../../core/settings.js";
import { counted } from "../../core/text/format.js";
import type { Workspace } from "../../core/workspace.js";
import { withWriterLock } from "../../ingest/refresh/lock.js";
import { refresh } from "../../ingest/refresh/refresh.js";
import { audit } from "../custody/audit.js";
import { Cleaner } from "../custody/cleaner.js";
import type { ForgetOptions } from "../custody/options.js";
import type { ForgetResult } from "../custody/schemas.js";
import { recheckUses } from "../stats/usage-log.js";
import { hasSynced } from "../sync/agreements.js";
import { updateWiki } from "../wiki/update.js";
import { applyTombstones } from "./apply.js";
import { ForgetFilter } from "./filter.js";
import { clientFilesHolding } from "./find-in-clients.js";
import { clientFiles, dataFilesHolding, type Probe, textProbe } from "./find-in-files.js";
import { plan } from "./plan.js";
import { checkRequest, type Request } from "./request.js";
import { changesOf } from "./rewrite.js";
import { survey } from "./sweep.js";
import { storeTombstone } from "./tombstone-records.js";

const NO_MATCH =
  "The text was not found here. It will be masked from now on, but a copy that differs from it may still be stored.";
const SYNC_HINT =
  "The shared folder and your other machines still hold it. Run `backtrail sync` here, and then on them.";

export async function forget(workspace: Workspace, options: ForgetOptions): Promise<ForgetResult> {
  const { settings } = workspace;
  const request = checkRequest(settings, options);
  const task = { onProgress: options.onProgress, signal: options.signal };
  await refresh(workspace, "thorough", task);

  const { named, gone, records, found, texts, isNew } = await withWriterLock(workspace, task.signal, () =>
    plan(workspace, request, options),
  );
  const preview: ForgetResult = {
    marker: RECALL_START,
    status: "preview",
    kind: request.kind,
    sessions: named.map(({ sessionId, provider, project, title }) => ({
      sessionId,
      provider,
      project,
      title,
    })),
    ...changesOf(found),
    texts,
    remaining: [],
    clientFiles: [],
    warnings: hintsFor(settings, request),
  };
  if (options.dryRun) return preview;
  if (options.confirm && !(await options.confirm(preview))) return { ...preview, status: "declined" };

  const warnings = await withWriterLock(workspace, task.signal, () => {
    const isSameFilter = ForgetFilter.read(settings.paths.data).version === found.version;
    if (isNew) storeTombstone(settings, records);
    const what = request.texts === undefined ? counted(named.length, "session") : "a text";
    audit(settings, "forget", `Forgot ${what}`, {
      kind: request.kind,
      sessions: named.length,
      files: preview.files.length,
    });
    return applyTombstones(workspace, { ...task, clean: isSameFilter ? found.clean : undefined }, true);
  });
  await refresh(workspace, "thorough", task);
  await updateWiki(workspace);
  // A query may hold words that only the removed sessions had.
  if (request.texts === undefined) recheckUses(workspace);

  const ids = [...new Tombstones([records.tombstone]).sessionIds, ...gone];
  const probe = request.texts === undefined ? null : textProbe(new Tombstones([records.tombstone]));
  return {
    ...preview,
    status: "forgotten",
    remaining: probe
      ? await dataFilesHolding(settings, probe, task)
      : await sessionsLeft(workspace, ids, options),
    clientFiles: probe
      ? await clientFilesHolding(
          settings,
          clientFiles(settings).map(({ root, name }) => join(root, name)),
          probe,
          task,
        )
      : await clientFilesOf(settings, ids, preview.maskedSessions, options),
    warnings: [
      ...preview.warnings,
      ...warnings,
      ...(probe && isNew && preview.files.length === 0 ? [NO_MATCH] : []),
      ...(hasSynced(settings) ? [SYNC_HINT] : []),
    ],
  };
}

function hintsFor({ config }: Settings, { texts, projects }: Request): string[] {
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

/** Looks again for what should be gone. */
async function sessionsLeft(
  workspace: Workspace,
  ids: readonly string[],
  options: ForgetOptions,
): Promise<string[]> {
  const { paths } = workspace.settings;
  const filter = ForgetFilter.read(paths.data);
  const archive = new Archive(paths.archive);
  const found = await withWriterLock(workspace, options.signal, () =>
    survey(workspace, new Cleaner(filter), options),
  );
  const isIndexed = workspace.read(({ snapshot }) =>
    snapshot.sessions.keys().some((key) => ids.includes(key.sessionId) && archive.files(key).length === 0),
  );
  return [
    ...changesOf(found).files.map((name) => join(paths.data, name)),
    ...(isIndexed ? [paths.index] : []),
  ];
}

/** The clients' files that hold these sessions: their own, their forks', and the lists of prompts and titles. */
async function clientFilesOf(
  settings: Settings,
  ids: readonly string[],
  forks: readonly string[],
  options: ForgetOptions,
) {
  if (ids.length === 0) return [];
  const files = clientFiles(settings).map(({ root, name }) => ({ name, path: join(root, name) }));
  const isNamed = (name: string) => [...ids, ...forks].some((id) => name.includes(id));
  const probe: Probe = { isIn: (bytes) => ids.some((id) => bytes.includes(id)), reach: 256 };
  const lists = files.flatMap(({ name, path }) => (name.includes("/") || isNamed(name) ? [] : path));
  return [
    ...files.flatMap(({ name, path }) => (isNamed(name) ? path : [])),
    ...(await clientFilesHolding(settings, lists, probe, options)),
  ].sort();
}
