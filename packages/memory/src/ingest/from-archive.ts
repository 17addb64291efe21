import { existsSync } from "node:fs";
import type { TranscriptAdapter } from "@backtrail/adapters";
import { textsOf } from "@backtrail/archive";
import { BacktrailError, type SessionKey, type StreamDescriptor } from "@backtrail/schema";
import type { StreamProgress } from "@backtrail/store";
import type { JobMessage } from "./job.js";
import { StreamIndexer } from "./stream-indexer.js";
import type { Tools } from "./tools.js";

export function unreadStream(file: string, descriptor: StreamDescriptor): StreamProgress {
  return { file, descriptor, archiveBytes: 0, generation: 0, cursor: null, modifiedAt: 0, parser: null };
}

/**
 * Indexes the frames of a file that the index has not seen: all of them in a rebuild, or the last few after a
 * crash. Returns null for a file with no whole frame.
 */
export function* catchUp(
  tools: Tools,
  adapter: TranscriptAdapter,
  session: SessionKey,
  file: string,
  indexed: StreamProgress | undefined,
): Generator<JobMessage, StreamIndexer | null> {
  let indexer = indexed && new StreamIndexer(tools, adapter, indexed);
  const begin = (descriptor: StreamDescriptor) =>
    new StreamIndexer(tools, adapter, unreadStream(file, descriptor));
  let damagedGeneration: number | undefined;
  for (const frame of tools.archive.read(file, indexed?.archiveBytes)) {
    // The frame that describes the stream may be the damaged one. The file's name then serves.
    indexer ??= begin(
      frame.type === "stream" ? frame.descriptor : tools.archive.describeByName(session, file),
    );
    const content = frame.type === "data" ? contentOf(frame) : null;
    if (frame.type === "stream") indexer.advance({ descriptor: frame.descriptor, archiveBytes: frame.end });
    else if (frame.type === "data" && content) {
      const texts = textsOf(content, indexer.progress.descriptor.format);
      yield* indexer.add(frame.descriptor, texts, frame.offset, frame.end);
    } else {
      indexer.advance({ archiveBytes: frame.end }, "damaged-frame");
      damagedGeneration = indexer.progress.generation;
    }
  }
  // A cursor that fits no file has the source, if there still is one, archived again as a new generation.
  if (indexer?.progress.cursor && indexer.progress.generation === damagedGeneration)
    indexer.advance({ cursor: { ...indexer.progress.cursor, check: "damaged" } });
  if (indexer?.movedTo) followMove(tools, indexer, indexer.movedTo);
  if (indexer) yield* indexer.flush();
  return indexer ?? null;
}

/** An archive may describe a moved session by the folder that it left. Its source, while that lasts, corrects this. */
function followMove(tools: Tools, indexer: StreamIndexer, cwd: string): void {
  const { descriptor } = indexer.progress;
  if (descriptor.origin?.cwd === cwd || existsSync(descriptor.sourcePath)) return;
  indexer.advance({
    descriptor: { ...descriptor, origin: { ...descriptor.origin, ...tools.originOf(cwd, {}) } },
  });
}

/** Null when the frame's checksum holds, and yet it cannot be unpacked. */
function contentOf(frame: { content(): Buffer }): Buffer | null {
  try {
    return frame.content();
  } catch (error) {
    if (error instanceof BacktrailError && error.code === "damaged_file") return null;
    throw error;
  }
}
