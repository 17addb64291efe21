import type { Stats } from "node:fs";
import { Exclusions, expiredBefore, withheldSessions } from "@backtrail/archive";
import type { BacktrailEvent, SessionKey } from "@backtrail/schema";
import { machineOf } from "@backtrail/schema/log";
import type { Index, IndexWriter } from "@backtrail/store";
import { fingerprintOf, type RefreshNotes, readNotes } from "../../core/notes.js";
import type { TaskOptions } from "../../core/options/task.js";
import type { Settings } from "../../core/settings.js";
import type { Workspace } from "../../core/workspace.js";
import { ActivityKeeper } from "../digests/keeper.js";
import type { IngestSetup, Job } from "../job.js";
import { createTools, type Tools } from "../tools.js";
import { indexEventLogs } from "./event-logs.js";
import { Manifest } from "./manifest.js";
import { mergeCopies } from "./merge-copies.js";
import { noteMisshapen } from "./misshapen.js";
import { planJobs } from "./plan.js";
import { runJobs } from "./run-jobs.js";
import { setAside } from "./set-aside.js";
import { Survey } from "./survey.js";

/** What a refresh starts from. */
export interface Changes {
  manifest: Manifest;
  entries: ReadonlyMap<number, Stats | null>;
}

/** Sources outlive a write by weeks, so a daily look is soon enough to mend an archive that lost its tail. */
const ARCHIVE_CHECK_MS = 86_400_000;
const QUICK_TO_COMPACT_BYTES = 100e6;

/** Brings the archive and the index up to date. The caller holds the writer's lock, unless all is in memory. */
export async function update(
  workspace: Workspace,
  index: Index,
  changes: Changes | null,
  options: TaskOptions,
): Promise<{ sessions: number; bytes: number; warnings: string[] }> {
  const { settings } = workspace;
  const tools = await createTools(
    ingestSetup(settings, workspace.isInMemory ? null : machineOf(settings.env).id),
  );
  const writer = index.writer();
  try {
    const pending = changes && index.read(readNotes)?.pending;
    if (!changes || pending) mergeCopies(settings, tools, index, writer, pending?.sessions);
    const first = await pass(workspace, index, writer, tools, changes, options);
    // Sessions whose archive fell short have been dropped from the index, and a session whose folder has just become
    // known still lacks its events. A look at every file and log brings them back.
    const result = first.isPartial ? await pass(workspace, index, writer, tools, "again", options) : first;
    return {
      sessions: result.sessions,
      bytes: result.bytes,
      warnings: [...new Set([...first.warnings, ...result.warnings])],
    };
  } catch (error) {
    // An abort falls between two batches, so what has arrived is whole.
    if (options.signal?.aborted && error === options.signal.reason) writer.commit();
    else writer.rollback();
    throw error;
  }
}

/** @param machine - Null when nothing may be written. */
export function ingestSetup(settings: Settings, machine: string | null): IngestSetup {
  return {
    archive: settings.paths.archive,
    data: settings.paths.data,
    machine,
    adapters: settings.adapterModules,
    exclude: settings.config.exclude,
    redaction: settings.config.redaction,
    signals: settings.config.signals,
    commands: settings.config.events.commands,
    expiredBefore: expiredBefore(settings),
    withheld: withheldSessions(settings),
  };
}

async function pass(
  workspace: Workspace,
  index: Index,
  writer: IndexWriter,
  tools: Tools,
  start: Changes | "again" | null,
  options: TaskOptions,
) {
  const { settings } = workspace;
  const changes = start === "again" ? null : start;
  const startedAt = Date.now();
  const notes = index.read(readNotes) ?? firstNotes(workspace);
  const manifest = changes?.manifest ?? new Manifest();
  const survey = new Survey(settings, manifest, changes?.entries ?? new Map());
  survey.lostEventLog ||= start === "again";
  // Before the age limit removes a session, the index must have read all of it: it may have been resumed elsewhere.
  const hasExpired =
    tools.setup.expiredBefore > -Infinity &&
    index.read((snapshot) => snapshot.sessions.olderThan(tools.setup.expiredBefore).length > 0);
  const { pending } = notes;
  const compared = pending?.sessions ?? [];
  // Only a look at the whole archive counts the sessions that are left out.
  const mayLeaveOut =
    pending && (tools.isExcluded || compared.some(({ provider }) => !settings.adapters.has(provider)));
  const checksArchive =
    !changes || mayLeaveOut || hasExpired || startedAt - notes.archiveCheckedAt > ARCHIVE_CHECK_MS;
  survey.recall(compared.map(({ sessionId }) => sessionId));
  // A client may name a session's folder later, in a file that is not watched.
  if (checksArchive) survey.retry((outcome) => outcome === "unknown-folder");
  const jobs = index.read((snapshot) =>
    planJobs(settings, snapshot, survey, tools.archive, checksArchive ? "all" : compared),
  );

  const withoutAdapter = checksArchive
    ? setAside(settings.adapters, index, writer, tools.archive)
    : notes.withoutAdapter;
  if (!notes.complete || pending?.mustErase) {
    for (const { forgotten, turns } of tools.forgetFilter.traces)
      if (turns.length > 0) writer.setForgottenTurns(forgotten, turns);
  }
  // Only the archive knows where a session ran, and it is not read through at every refresh.
  const exclusions =
    checksArchive && tools.isExcluded ? new Exclusions(settings.paths.archive, tools.isExcluded) : null;
  const excluded = exclusions ? [...exclusions.sessions().keys()] : notes.excluded;
  const excludedIds = new Set(excluded);
  const isExcluded = (event: BacktrailEvent) =>
    exclusions?.coversEvent(event) ??
    (excludedIds.has(event.session_id ?? "") ||
      Boolean(tools.isExcluded?.({ cwd: event.cwd, project: event.project, projectId: event.project_id })));
  const events = indexEventLogs({ ...tools, isExcluded }, writer, survey, notes);
  writer.setNote("refresh", JSON.stringify({ ...notes, events, excluded }));
  const lost: SessionKey[] = [];
  const unplaced = new Set(checksArchive ? [] : notes.unplaced);
  for (const { sessionId } of jobs) unplaced.delete(sessionId);
  const activity = new ActivityKeeper(workspace);
  const bytes = await runJobs(
    tools,
    writer,
    activity,
    jobs,
    (step) => {
      if (step.type === "leftOut") survey.leaveOut(step.path, step.outcome, step.message);
      else if (step.type === "borrowed") workspace.borrow(step.lines);
      else if (step.type === "lost") lost.push(step.session);
      else if (step.type === "unplaced") unplaced.add(step.sessionId);
    },
    options,
  );
  for (const session of lost) writer.removeSession(session);

  noteMisshapen(survey);
  const unreadable = survey.unreadable(notes.unreadable ?? {});
  const withheld = compared.filter(({ sessionId }) => tools.setup.withheld.includes(sessionId));
  const saved: RefreshNotes = {
    ...fingerprintOf(settings),
    token: Math.random(),
    complete: lost.length === 0,
    lastFullBuild: notes.lastFullBuild ?? Date.now(),
    lastUpdate: Date.now(),
    archiveCheckedAt: checksArchive ? startedAt : notes.archiveCheckedAt,
    leftOut: survey.leftOut(),
    unreadable,
    withoutAdapter,
    events,
    excluded,
    unplaced: [...unplaced].sort(),
    pending:
      pending?.mustErase || withheld.length > 0
        ? { mustErase: false, ...pending, sessions: withheld, eventIds: [] }
        : undefined,
  };
  writer.setNote("refresh", JSON.stringify(saved));
  manifest.save(index, writer);
  writer.commit();
  if (expire(index, writer, tools)) writer.setNote("hasRemoved", 1);
  const { held, hasRemoved } = index.read((snapshot) => ({
    held: snapshot.select({}).bytes,
    hasRemoved: snapshot.note("hasRemoved") === 1,
  }));
  // Compacting may write large segments again, which no search should wait for.
  if (!notes.complete || bytes * 4 > held || (hasRemoved && (!changes || held < QUICK_TO_COMPACT_BYTES))) {
    writer.setNote("hasRemoved", 0);
    writer.compact();
  } else writer.tidy();
  await activity.finish(options, changes !== null);
  const warnings = Object.entries(unreadable).flatMap(([path, why]) => (notes.unreadable?.[path] ? [] : why));
  const hasReturned = (job: Job) =>
    excludedIds.has(job.sessionId) &&
    job.indexed.length === 0 &&
    index.read((snapshot) => snapshot.sessions.streams(job).length > 0);
  return { sessions: jobs.length, bytes, warnings, isPartial: lost.length > 0 || jobs.some(hasReturned) };
}

/** Applies the user's age limit. Returns whether it removed anything. */
function expire(index: Index, writer: IndexWriter, { archive, setup }: Tools): boolean {
  if (setup.expiredBefore === -Infinity) return false;
  const expired = index.read((snapshot) => snapshot.sessions.olderThan(setup.expiredBefore));
  for (const session of expired) {
    if (setup.machine !== null) archive.remove(session);
    writer.removeSession(session);
  }
  return expired.length > 0;
}

function firstNotes({ settings }: Workspace): RefreshNotes {
  const never = { lastFullBuild: null, lastUpdate: null, archiveCheckedAt: 0 };
  return { ...fingerprintOf(settings), ...never, token: 0, complete: false, leftOut: {}, events: {} };
}
