import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { SessionKey, SourceCursor, StreamDescriptor } from "@backtrail/schema";
import { listFiles, moveFile, removeFile, removeTree } from "@backtrail/schema/files";
import { MachineLabels } from "../folder/machine-labels.js";
import { kindOf, machineIn } from "../folder/names.js";
import { Archive } from "../frames/archive.js";
import { ArchiveFile } from "../frames/archive-file.js";
import { duplicatesAmong, groupByStream, holdsAll } from "./duplicates.js";

/** What is known of the clients' files on this machine. */
export interface Sources {
  /** Whether a client here has the file that a stream was read from. */
  has(stream: StreamDescriptor): boolean;
  /** Whether that file still starts with what was read of it. */
  continues(stream: StreamDescriptor, cursor: SourceCursor): boolean;
}

/** What to do with the copies of one stream. Files are named by their path in the data folder. */
interface CopyMerge {
  session: SessionKey;
  remove: string[];
  move?: { from: string; to: string };
}

/**
 * Finds the archive files that another one holds whole, and those under an earlier id that this machine can go on
 * appending to, where it would otherwise archive their source again. It changes nothing.
 *
 * @param sessions - Default: all.
 */
export function planCopyMerges(
  data: string,
  machine: string,
  sources: Sources,
  sessions?: readonly SessionKey[],
): CopyMerge[] {
  const root = join(data, "archive");
  const machines = existsSync(root) ? readdirSync(root) : [];
  if (machines.every((id) => id === machine)) return [];
  const archive = new Archive(root);
  const labels = new MachineLabels(data);
  const isOwn = (name: string) => machineIn(name) === machine;
  // A machine that has archived nothing may have lost its id, or have been set up from a backup.
  const isInherited = (name: string) =>
    !isOwn(name) && (labels.isOwn(machineIn(name)) || !machines.includes(machine));
  const hasSource = (name: string) => {
    const [first] = archive.read(name.slice("archive/".length));
    return first?.type === "stream" && sources.has(first.descriptor);
  };

  const mergeOf = (names: string[]): CopyMerge | [] => {
    const own = names.filter(isOwn);
    const read = (name: string) => ArchiveFile.parse(readFileSync(join(data, name)), join(data, name));
    const copies = new Map(
      [...own, ...names.filter((name) => !isOwn(name))].map((name) => [name, read(name)]),
    );
    const [stream] = [...copies.values()].flatMap((copy) => copy.stream ?? []);
    if (!stream) return [];
    const session = { provider: stream.provider, sessionId: stream.sessionId };
    const [ownName = `archive/${archive.fileFor(machine, session, stream.role)}`] = own;
    const ours = copies.get(ownName);
    const ownStream = ours?.stream;
    // A file that this machine still appends to is kept, since it would only be archived again. This machine's files
    // of one stream differ only by number, so all of them are kept.
    const isInUse = own.length > 1 || (ownStream !== undefined && sources.has(ownStream));
    const remove = duplicatesAmong(copies, (name) => isInUse && isOwn(name));
    const [from] = [...copies].flatMap(([name, copy]) => {
      if (own.length > 1 || !isInherited(name) || remove.includes(name)) return [];
      return isContinued(copy, sources) && (!ours || holdsAll(copy, ours)) ? name : [];
    });
    if (from)
      return { session, remove: remove.filter((name) => name !== ownName), move: { from, to: ownName } };
    return remove.length > 0 ? { session, remove } : [];
  };

  const files =
    sessions?.flatMap((session) => archive.files(session).map(({ file }) => file)) ?? listFiles(root).files;
  const names = files.map((name) => `archive/${name}`);
  return [...groupByStream(names.filter((name) => kindOf(name))).values()]
    .filter((copies) => copies.length > 1 || copies.some((name) => isInherited(name) && hasSource(name)))
    .flatMap(mergeOf);
}

function isContinued(copy: ArchiveFile, sources: Sources): boolean {
  const stream = copy.stream;
  const last = copy.data.at(-1);
  if (copy.state !== "whole" || !stream || !last) return false;
  return sources.has(stream) && sources.continues(stream, last.descriptor.cursor);
}

/** Every line stays on disk at every step. The caller holds the writer's lock. */
export function applyCopyMerge(data: string, { remove, move }: CopyMerge): void {
  if (move) {
    mkdirSync(dirname(join(data, move.to)), { recursive: true, mode: 0o700 });
    moveFile(join(data, move.from), join(data, move.to));
  }
  for (const name of remove) removeFile(join(data, name));
  for (const name of [...remove, ...(move ? [move.from] : [])]) {
    for (let folder = dirname(name); folder !== "archive"; folder = dirname(folder)) {
      const path = join(data, folder);
      if (existsSync(path) && readdirSync(path).length === 0) removeTree(path);
    }
  }
}
