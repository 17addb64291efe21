import { existsSync } from "node:fs";
import { join } from "node:path";
import { isReadToEnd } from "@backtrail/adapters";
import type { Archive } from "@backtrail/archive";
import type { SessionKey } from "@backtrail/schema";
import { realPathOf } from "@backtrail/schema/files";
import type { Snapshot, StreamProgress } from "@backtrail/store";
import { openForeignDatabase } from "@backtrail/store";
import type { ChangedSource } from "../../core/parts/source.js";
import type { Settings } from "../../core/settings.js";
import type { Job } from "../job.js";
import type { ChangedFile, Survey } from "./survey.js";

/** Roughly how many source bytes one archived byte stands for. Only progress and scheduling use it. */
const ARCHIVE_RATIO = 3.3;

/**
 * One job for each session with something to do, the newest first.
 *
 * @param compared - The sessions whose archive files are compared with the index, too.
 */
export function planJobs(
  settings: Settings,
  snapshot: Snapshot,
  survey: Survey,
  archive: Archive,
  compared: readonly SessionKey[] | "all",
): Job[] {
  const jobs = new Map<string, Job>();
  const jobFor = ({ provider, sessionId }: SessionKey): Job => {
    const key = `${provider} ${sessionId}`;
    const job = jobs.get(key) ?? {
      provider,
      sessionId,
      sources: [],
      indexed: snapshot.sessions.streams({ provider, sessionId }),
      bytes: 0,
      modifiedAt: 0,
    };
    jobs.set(key, job);
    return job;
  };

  const owners = new Set<string>();
  const add = (file: ChangedFile): void => {
    const { root } = file;
    const adapter = settings.adapters.get(root.provider ?? "");
    const owner = adapter?.ownerOf?.(file.segments);
    const path = owner ? join(root.path, ...owner) : file.path;
    if (owner) {
      if (owners.has(path)) return;
      owners.add(path);
      survey.standsFor(file.path, path);
    }
    // While a client compresses a file, both forms exist, and the plain one is the truth.
    if (!adapter || (path.endsWith(".zst") && existsSync(path.slice(0, -".zst".length)))) return;
    try {
      for (const stream of adapter.identify(root.path, owner ?? file.segments, openForeignDatabase)) {
        if (stream.assembled?.isUnderway) survey.lookAgain(path);
        const session = { provider: adapter.id, sessionId: stream.sessionId };
        const isRead = ({ descriptor, cursor }: StreamProgress) =>
          descriptor.role === stream.role &&
          descriptor.sourcePath === path &&
          cursor &&
          isReadToEnd(stream, cursor);
        if (stream.assembled && snapshot.sessions.streams(session).some(isRead)) continue;
        const job = jobFor(session);
        const known = knownPath(job, stream.role, path);
        if (job.sources.some((each) => each.path === known && each.stream.role === stream.role)) continue;
        const { size, modifiedAt } = stream.assembled ?? file;
        const read =
          job.indexed.find(({ descriptor }) => descriptor.role === stream.role)?.cursor?.offset ?? 0;
        const whole = stream.excerpt?.length ?? size;
        job.sources.push({ path: known, stream, provider: adapter.id, size, modifiedAt });
        job.bytes += whole >= read ? whole - read : whole;
        if (stream.excerpt === undefined) job.modifiedAt = Math.max(job.modifiedAt, modifiedAt);
      }
    } catch (error) {
      survey.leaveOut(path, "unreadable", (error as Error).message);
    }
  };
  survey.files.forEach(add);
  // Whether a new session is taken in depends on all of its files, not only on those that changed.
  const unknown = [...jobs.values()].flatMap((job) => (job.indexed.length === 0 ? job.sessionId : []));
  survey.recall(unknown).forEach(add);

  for (const session of compared === "all"
    ? [...archive.sessions(), ...snapshot.sessions.keys()]
    : compared) {
    if (!settings.adapters.has(session.provider)) continue;
    const job = jobFor(session);
    if (job.sources.length > 0) continue;
    const files = archive.files(session);
    const archived = files.reduce((sum, { size }) => sum + size, 0);
    const indexed = job.indexed.reduce((sum, { archiveBytes }) => sum + archiveBytes, 0);
    job.bytes = Math.round(Math.max(archived - indexed, 0) * ARCHIVE_RATIO);
    if (archived === indexed) jobs.delete(`${session.provider} ${session.sessionId}`);
  }

  for (const job of jobs.values()) job.sources.sort((a, b) => rankOf(a) - rankOf(b));
  return [...jobs.values()].sort((a, b) => b.modifiedAt - a.modifiedAt);
}

/** The path by which a job knows a file already. Accounts often share history through a link, and it is archived once. */
function knownPath({ indexed, sources }: Job, role: string, path: string): string {
  const others = [
    ...indexed.flatMap(({ descriptor }) => (descriptor.role === role ? descriptor.sourcePath : [])),
    ...sources.flatMap((source) => (source.stream.role === role ? source.path : [])),
  ];
  return others.includes(path)
    ? path
    : (others.find((other) => realPathOf(other) === realPathOf(path)) ?? path);
}

/** The main transcript goes first, since it says where the session ran. */
function rankOf({ stream }: ChangedSource): number {
  return stream.role === "main" ? 0 : stream.format === "lines" ? 1 : 2;
}
