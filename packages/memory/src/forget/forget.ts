import { join } from "node:path";
import { createRedactor } from "@backtrail/redact";
import { BacktrailError, RECALL_START } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";
import { audit } from "../custody/audit.js";
import { Cleaner } from "../custody/cleaner.js";
import type { ForgetOptions } from "../custody/methods.js";
import type { ForgetResult } from "../custody/schemas.js";
import { withWriterLock } from "../refresh/lock.js";
import { refresh } from "../refresh/refresh.js";
import type { Settings } from "../settings.js";
import { hasSynced } from "../sync/agreements.js";
import { counted } from "../text/format.js";
import { updateWiki } from "../wiki/update.js";
import type { Workspace } from "../workspace.js";
import { type Burial, bury, prepareBurial } from "./burial.js";
import { clientHolders } from "./client-holders.js";
import { clientFiles, ownHolders, type Probe, textProbe } from "./holders.js";
import { checkRequest, type Request, sessionsNamed } from "./request.js";
import { type HeldSession, heldSessions, loggedSessions } from "./sessions.js";
import { settle } from "./settle.js";
import { guardShape } from "./shape.js";
import { Sieve } from "./sieve.js";
import { changesOf, type Findings, survey } from "./sweep.js";

const SYNC_HINT =
  "The shared folder and your other machines still hold it. Run `backtrail sync` here, and then on them.";

export async function forget(workspace: Workspace, options: ForgetOptions): Promise<ForgetResult> {
  const { settings } = workspace;
  const request = checkRequest(settings, options);
  const task = { onProgress: options.onProgress, signal: options.signal };
  await refresh(workspace, "thorough", task);

  const { doomed, gone, burial, found, isNew } = await withWriterLock(workspace, task.signal, () =>
    plan(workspace, request, options),
  );
  const preview: ForgetResult = {
    marker: RECALL_START,
    status: "preview",
    kind: request.kind,
    sessions: doomed.map(({ sessionId, provider, project, title }) => ({
      sessionId,
      provider,
      project,
      title,
    })),
    ...changesOf(found),
    texts: [],
    remaining: [],
    clientFiles: [],
    warnings: hintsFor(settings, request),
  };
  if (options.dryRun) return preview;
  if (options.confirm && !(await options.confirm(preview))) return { ...preview, status: "declined" };

  const warnings = await withWriterLock(workspace, task.signal, () => {
    const isSameSieve = Sieve.read(settings.paths.data).version === found.version;
    if (isNew) bury(settings, burial);
    const what = request.text === undefined ? counted(doomed.length, "session") : "a text";
    audit(settings, "forget", `Forgot ${what}`, {
      kind: request.kind,
      sessions: doomed.length,
      files: preview.files.length,
    });
    return settle(workspace, { ...task, clean: isSameSieve ? found.clean : undefined }, true);
  });
  await refresh(workspace, "thorough", task);
  await updateWiki(workspace);

  const ids = [...(burial.tombstone.sessions ?? []), ...gone];
  const probe = request.text === undefined ? null : textProbe(new Tombstones([burial.tombstone]));
  return {
    ...preview,
    status: "forgotten",
    remaining: probe ? await ownHolders(settings, probe, task) : await sessionsLeft(workspace, ids, options),
    clientFiles: probe
      ? await clientHolders(
          settings,
          clientFiles(settings).map(({ root, name }) => join(root, name)),
          probe,
          task,
        )
      : await clientFilesOf(settings, ids, preview.maskedSessions, options),
    warnings: [...preview.warnings, ...warnings, ...(hasSynced(settings) ? [SYNC_HINT] : [])],
  };
}

/** Works out what a request would change. */
async function plan(
  workspace: Workspace,
  request: Request,
  options: ForgetOptions,
): Promise<{
  doomed: HeldSession[];
  gone: string[];
  burial: Burial;
  found: Findings & { version: string };
  isNew: boolean;
}> {
  const { settings } = workspace;
  const { text, before, projects } = request;
  const known = Sieve.read(settings.paths.data);
  const held = text === undefined ? heldSessions(workspace) : [];
  const logged = request.sessions ? await loggedSessions(settings.env, held) : [];
  const { doomed, gone } = sessionsNamed(request, [...held, ...logged], known.tombstones);
  // On another machine the same repository may have another name.
  const names = projects && [
    ...new Set([...projects, ...doomed.map(({ projectId }) => projectId).filter(Boolean)]),
  ];
  const burial = prepareBurial(settings, held, doomed, { text, before, projects: names });

  const sieve =
    text === undefined
      ? new Sieve([...known.tombstones.list, burial.tombstone], [...known.traces, ...burial.traces])
      : Sieve.blunt(burial.tombstone);
  const guard =
    text === undefined ? {} : guardShape("The text", "Give a longer text, or forget the session.");
  const found = await survey(workspace, new Cleaner(sieve), { ...options, ...guard });
  const isRepeat =
    text === undefined
      ? doomed.length + found.removedEvents.size === 0 && before === undefined
      : known.tombstones.mask(text) === Tombstones.MASK;
  if (isRepeat && projects && !projects.some((project) => known.tombstones.covers({ project }))) {
    throw new BacktrailError(
      "project_not_found",
      `No session or event belongs to the project ${JSON.stringify(projects[0])}. \`backtrail sessions\` shows their names.`,
    );
  }
  return { doomed, gone, burial, found: { ...found, version: known.version }, isNew: !isRepeat };
}

function hintsFor({ config }: Settings, { text, projects }: Request): string[] {
  if (projects)
    return [
      'New sessions of this project will be kept. To stop that, add it to "exclude.projects" in config.json.',
    ];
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
  const found = await withWriterLock(workspace, options.signal, () =>
    survey(workspace, new Cleaner(Sieve.read(paths.data)), options),
  );
  const isIndexed = workspace.read(({ snapshot }) =>
    snapshot.sessions.keys().some(({ sessionId }) => ids.includes(sessionId)),
  );
  return [
    ...changesOf(found).files.map((name) => join(paths.data, name)),
    ...(isIndexed ? [paths.index] : []),
  ];
}

/** The sessions' own files, their forks', and the lists of prompts and titles that lie at the top of a client's folder. */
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
    ...(await clientHolders(settings, lists, probe, options)),
  ].sort();
}
