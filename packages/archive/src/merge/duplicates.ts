import { BacktrailError } from "@backtrail/schema";
import type { ArchiveFile, DataFrame } from "../frames/archive-file.js";
import { sha256 } from "../sha256.js";

const COPY_ENDING = /(?:\+\d+)?\.bta$/;

/** The same for all copies of one stream, whichever machine's folder they lie in. */
export function streamOf(name: string): string {
  return name.slice(name.indexOf("/", name.indexOf("/") + 1) + 1).replace(COPY_ENDING, "");
}

/** The names of archive files, by {@link streamOf}. */
export function groupByStream(names: Iterable<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const name of names) {
    const stream = streamOf(name);
    groups.set(stream, [...(groups.get(stream) ?? []), name]);
  }
  return groups;
}

/** A name for a further copy of a file, on which all machines agree. */
export function spareName(name: string, bytes: Buffer): string {
  return name.replace(COPY_ENDING, `+${sha256(bytes).readUInt32LE()}.bta`);
}

/**
 * Whether nothing would be lost with `copy` as long as `holder` stays: each of its generations is the start of one
 * of the holder's. Content is compared, since two machines cut the same lines into different frames.
 */
export function holdsAll(holder: ArchiveFile, copy: ArchiveFile): boolean {
  const [kept, given] = [holder.stream, copy.stream];
  const isReadable = ({ state, frames }: ArchiveFile) =>
    state === "whole" && frames.every(({ type }) => type === "stream" || type === "data");
  if (!kept || !given || !isReadable(holder) || !isReadable(copy)) return false;
  if (given.origin && given.origin.projectId !== kept.origin?.projectId) return false;
  // An import may come from a stranger, and is restored with less trust.
  if (isImported(holder) && !isImported(copy)) return false;
  const held = generationsOf(holder);
  try {
    return generationsOf(copy).every((start) => held.some((whole) => startsWith(whole, start)));
  } catch (error) {
    if (error instanceof BacktrailError && error.code === "damaged_file") return false;
    throw error;
  }
}

/**
 * The copies of one stream that can go, since one that stays holds all of them. Of equal ones the first stays.
 *
 * @param mustStay - Picks copies that stay in any case.
 */
export function duplicatesAmong(
  copies: ReadonlyMap<string, ArchiveFile>,
  mustStay: (name: string) => boolean = () => false,
): string[] {
  const staying = new Map(copies);
  for (const [name, copy] of [...copies].reverse()) {
    if (mustStay(name)) continue;
    if ([...staying].some(([other, holder]) => other !== name && holdsAll(holder, copy)))
      staying.delete(name);
  }
  return [...copies.keys()].filter((name) => !staying.has(name));
}

function isImported({ frames }: ArchiveFile): boolean {
  return frames.some((frame) => frame.type === "stream" && frame.descriptor.imported);
}

function generationsOf({ data }: ArchiveFile): DataFrame[][] {
  const generations = new Map<number, DataFrame[]>();
  for (const frame of data) {
    const known = generations.get(frame.descriptor.generation);
    if (known) known.push(frame);
    else generations.set(frame.descriptor.generation, [frame]);
  }
  return [...generations.values()];
}

/** Unpacks one frame of each at a time, and stops at the first difference. */
function startsWith(whole: readonly DataFrame[], start: readonly DataFrame[]): boolean {
  const linesOf = (frames: readonly DataFrame[]) => frames.at(-1)?.descriptor.cursor.line ?? 0;
  if (linesOf(start) > linesOf(whole)) return false;
  let held: Buffer = Buffer.alloc(0);
  let next = 0;
  for (const frame of start) {
    for (let wanted = frame.content(); wanted.length > 0; ) {
      while (held.length === 0) {
        const further = whole[next++];
        if (!further) return false;
        held = further.content();
      }
      const length = Math.min(held.length, wanted.length);
      if (!held.subarray(0, length).equals(wanted.subarray(0, length))) return false;
      [held, wanted] = [held.subarray(length), wanted.subarray(length)];
    }
  }
  return true;
}
