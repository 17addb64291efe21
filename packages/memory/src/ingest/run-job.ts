import { existsSync } from "node:fs";
import { archivedMainLines } from "@backtrail/archive";
import type { StreamDescriptor } from "@backtrail/schema";
import type { ChangedSource } from "../core/parts/source.js";
import { MAX_DOCUMENT_BYTES } from "../core/parts/source-frames.js";
import { holdLines, sourceLines } from "../core/parts/source-lines.js";
import { catchUp, unreadStream } from "./from-archive.js";
import { takeIn } from "./from-source.js";
import type { Job, JobMessage, SkipReason } from "./job.js";
import { findOrigin } from "./origin.js";
import { StreamIndexer } from "./stream-indexer.js";
import type { Tools } from "./tools.js";
import { leaveUnplaced } from "./unplaced.js";

/** A client writes a session's directory within moments of starting it. */
const DIRECTORY_WAIT_MS = 60_000;

/** Brings one session up to date: first from the archive, then from the client's files. */
export function* runJob(tools: Tools, job: Job): Generator<JobMessage> {
  // The first source tells where the session ran and whose fork it is, before it is archived.
  const release = job.sources[0] && holdLines(job.sources[0]);
  try {
    yield* ingest(tools, job);
  } finally {
    release?.();
  }
  yield { type: "done" };
}

function* ingest(tools: Tools, planned: Job): Generator<JobMessage> {
  const job = { ...planned };
  const adapter = tools.adapters.get(job.provider);
  if (!adapter) return;
  const session = { provider: job.provider, sessionId: job.sessionId };
  const archived = new Map(tools.archive.files(session).map(({ file, size }) => [file, size]));
  if (job.indexed.some(({ file, archiveBytes }) => (archived.get(file) ?? 0) < archiveBytes)) {
    yield { type: "lost", session };
    return;
  }

  const origin = findOrigin(tools, adapter, job, [...archived.keys()]);
  const { project, projectId } = origin ?? {};
  const inProject = { ...session, project, projectId };
  const forgotten = job.sources.filter((source) =>
    tools.forgetFilter.holdsOnlyForgotten(inProject, source.stream, sourceLines(source), source.modifiedAt),
  );
  for (const { path, stream, modifiedAt } of forgotten) {
    const hasGrown = modifiedAt > tools.forgetFilter.tombstones.forgottenAt(job.sessionId);
    const outcome = hasGrown ? "forgotten-session" : "forgotten";
    yield { type: "leftOut", path, outcome: stream.excerpt === undefined ? outcome : "orphan" };
  }
  job.sources = job.sources.filter((source) => !forgotten.includes(source));
  const outcome = reasonToLeaveOut(tools, job, origin, archived.size > 0);
  if (outcome === "unknown-folder") return yield* leaveUnplaced(adapter, job, archived.size > 0);
  if (outcome) {
    // A file that serves many sessions is not left out for the sake of one.
    const own = new Set(
      job.sources.flatMap(({ path, stream }) => (stream.excerpt === undefined ? path : [])),
    );
    for (const { path } of job.sources)
      yield { type: "leftOut", path, outcome: own.has(path) ? outcome : "orphan" };
    return;
  }

  const streams = new Map(
    job.indexed.map((progress) => [progress.file, new StreamIndexer(tools, adapter, progress)]),
  );
  // In the order of a first index, which decides between hits that tie.
  for (const [file, size] of [...archived].sort(([a], [b]) => Number(isMain(b)) - Number(isMain(a)))) {
    const indexed = streams.get(file)?.progress;
    const indexer =
      size === indexed?.archiveBytes ? null : yield* catchUp(tools, adapter, session, file, indexed);
    if (indexer) streams.set(file, indexer);
  }

  const main = job.sources.find(({ stream }) => stream.role === "main");
  const filterFor = tools.forgetFilter.forSession(
    inProject,
    main ? sourceLines(main) : archivedMainLines(tools.archive, session),
  );
  for (const source of job.sources) {
    const { role, format } = source.stream;
    if (format !== "lines" && source.stream.excerpt === undefined && source.size > MAX_DOCUMENT_BYTES) {
      yield { type: "leftOut", path: source.path, outcome: "oversized-file" };
      continue;
    }
    const descriptor = tools.forgetFilter.describe({
      type: "stream",
      ...session,
      role,
      format,
      sourcePath: source.path,
      origin,
    });
    const file = fileFor(tools, job, source, streams);
    const indexer = streams.get(file) ?? new StreamIndexer(tools, adapter, unreadStream(file, descriptor));
    yield* takeIn(tools, indexer, source, descriptor, filterFor(source.stream, sourceLines(source)));
    if (indexer.progress.cursor) streams.set(file, indexer);
  }
}

function isMain(file: string): boolean {
  return file.startsWith("main", file.lastIndexOf("/") + 1);
}

function reasonToLeaveOut(
  tools: Tools,
  job: Job,
  origin: StreamDescriptor["origin"],
  isArchived: boolean,
): SkipReason | null {
  const { tombstones } = tools.forgetFilter;
  if (tombstones.covers({ sessionId: job.sessionId })) return "forgotten";
  if (origin && tools.isExcluded?.(origin)) return "excluded";
  if (tools.setup.withheld.includes(job.sessionId)) return "deferred";
  const isUnplaced = !origin && tools.isExcluded?.(null);
  if (isArchived) return isUnplaced ? "unknown-folder" : null;
  if (job.sources.every(({ stream }) => stream.format !== "lines")) return "orphan";
  const isInForgottenPeriod = tombstones.covers({ sessionId: job.sessionId, lastAt: job.modifiedAt });
  if (isInForgottenPeriod) return "forgotten";
  if (job.modifiedAt < tools.setup.expiredBefore) return "expired";
  if (!origin && tools.isExcluded && Date.now() - job.modifiedAt < DIRECTORY_WAIT_MS) return "deferred";
  return isUnplaced ? "unknown-folder" : null;
}

/**
 * The stream that a source continues: the one read from this path before, or from a path that is gone, as when
 * a file was moved or compressed. Two files that exist side by side and claim one role are kept apart as copies.
 */
function fileFor(
  tools: Tools,
  job: Job,
  source: ChangedSource,
  streams: ReadonlyMap<string, StreamIndexer>,
): string {
  const plain = (path: string) => path.replace(/\.zst$/, "");
  if (tools.setup.machine === null) {
    // Nothing will be appended, so any machine's stream can be continued, and is not read twice.
    for (const [file, { progress }] of streams)
      if (plain(progress.descriptor.sourcePath) === plain(source.path)) return file;
  }
  const candidates: { file: string; path: string }[] = [];
  for (let copy = 0; ; copy++) {
    const file = tools.archive.fileFor(tools.setup.machine ?? "unarchived", job, source.stream.role, copy);
    const path = streams.get(file)?.progress.descriptor.sourcePath;
    if (path === undefined) return candidates.find((each) => !existsSync(each.path))?.file ?? file;
    if (plain(path) === plain(source.path)) return file;
    candidates.push({ file, path });
  }
}
