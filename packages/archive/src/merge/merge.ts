import { ArchiveFile, type StoredFrame } from "../frames/archive-file.js";
import type { DataDescriptor } from "../frames/format.js";
import { holdsAll } from "./duplicates.js";

/** A data frame with the frames that lead up to it. */
interface Run {
  place: DataDescriptor;
  frames: StoredFrame[];
}

/**
 * Joins two copies of an archive file, frame by frame. Of a frame that both have, the higher revision's is kept;
 * so a rewrite on one machine costs nothing that another has appended since. Damaged frames are left out.
 *
 * @returns Null when the copies cut the same lines into other frames, as when a source was archived anew.
 */
export function mergeArchiveFiles(ours: ArchiveFile, theirs: ArchiveFile): ArchiveFile | null {
  const bytesOf = (frames: readonly StoredFrame[]) => Buffer.concat(frames.map(({ bytes }) => bytes));
  // Both machines must come to the same choice.
  const preferred = (a: StoredFrame[], b: StoredFrame[]) =>
    (a.length - b.length || ours.revision - theirs.revision || bytesOf(a).compare(bytesOf(b))) >= 0 ? a : b;
  const [mine, other] = [runsOf(ours), runsOf(theirs)];
  const runs = new Map(mine.runs);
  for (const [key, run] of other.runs) {
    const known = runs.get(key)?.frames;
    const frames = known
      ? [
          ...preferred(known.slice(0, -1), run.frames.slice(0, -1)),
          ...preferred(known.slice(-1), run.frames.slice(-1)),
        ]
      : run.frames;
    runs.set(key, { place: run.place, frames });
  }

  const sorted = [...runs].sort(
    ([, { place: a }], [, { place: b }]) =>
      a.generation - b.generation || a.line - b.line || a.cursor.offset - b.cursor.offset,
  );
  const overlaps = sorted.some(([, { place }], at) => {
    const before = sorted[at - 1]?.[1].place;
    return before?.generation === place.generation && before.cursor.line > place.line;
  });
  if (overlaps && runs.size > Math.max(mine.runs.size, other.runs.size)) return null;
  const last = sorted.at(-1)?.[0];
  const restOf = (side: typeof mine) => (last === undefined || side.runs.has(last) ? side.rest : []);
  const frames = [...sorted.flatMap(([, run]) => run.frames), ...preferred(restOf(mine), restOf(other))];
  return new ArchiveFile(Math.max(ours.revision, theirs.revision), frames);
}

/** Whether a copy of a file has data that this one lacks. */
export function goesBeyond(theirs: ArchiveFile, ours: ArchiveFile): boolean {
  const merged = mergeArchiveFiles(ours, theirs);
  return merged ? runsOf(merged).runs.size > runsOf(ours).runs.size : !holdsAll(ours, withoutDamage(theirs));
}

/** By a key that rewriting leaves as it is. `rest` is what follows the last data frame. */
function runsOf({ frames }: ArchiveFile): { runs: Map<string, Run>; rest: StoredFrame[] } {
  const runs = new Map<string, Run>();
  let rest: StoredFrame[] = [];
  for (const frame of frames) {
    if (frame.type !== "damaged") rest.push(frame);
    if (frame.type !== "data") continue;
    const { generation, line, cursor } = frame.descriptor;
    runs.set(`${generation} ${line} ${cursor.line} ${cursor.offset} ${cursor.check}`, {
      place: frame.descriptor,
      frames: rest,
    });
    rest = [];
  }
  return { runs, rest };
}

export function withoutDamage({ revision, frames }: ArchiveFile): ArchiveFile {
  return new ArchiveFile(
    revision,
    frames.filter(({ type }) => type !== "damaged"),
  );
}

/** Marks where lines are still missing, so that `doctor` and the next rebuild see it. */
export function withGaps({ revision, frames }: ArchiveFile): ArchiveFile {
  let before: DataDescriptor | undefined;
  const marked = frames.flatMap((frame) => {
    if (frame.type !== "data") return frame;
    const { generation, line } = frame.descriptor;
    const expected = before?.generation === generation ? before.cursor.line : 0;
    before = frame.descriptor;
    return line > expected ? [ArchiveFile.gap(), frame] : frame;
  });
  return new ArchiveFile(revision, marked);
}
