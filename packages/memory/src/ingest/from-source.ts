import type { Appender, FrameFilter, SourceFrame } from "@backtrail/archive";
import type { StreamDescriptor } from "@backtrail/schema";
import type { ChangedSource } from "../core/parts/source.js";
import { sourceFrames } from "../core/parts/source-frames.js";
import type { JobMessage } from "./job.js";
import type { StreamIndexer } from "./stream-indexer.js";
import type { Tools } from "./tools.js";

/** Archives and indexes what is new in a source. The archive is written first, so the index never has more. */
export function* takeIn(
  tools: Tools,
  indexer: StreamIndexer,
  source: ChangedSource,
  descriptor: StreamDescriptor,
  filter: FrameFilter | null,
): Generator<JobMessage> {
  const { file } = indexer.progress;
  let appender: Appender | undefined;
  const open = (): Appender | undefined => {
    const { archiveBytes, descriptor: recorded } = indexer.progress;
    if (appender || tools.setup.machine === null) return appender;
    appender = tools.archive.appender(file, archiveBytes);
    if (archiveBytes === 0 || !isSame(recorded, descriptor)) appender.describe(descriptor);
    indexer.advance({ descriptor, archiveBytes: appender.end });
    return appender;
  };
  try {
    // A file that only moved has nothing new but its path.
    if (!isSame(indexer.progress.descriptor, descriptor)) open();
    for (const frame of orFailure(sourceFrames(source, indexer.progress.cursor, tools.redactor, filter))) {
      if (frame instanceof Error) {
        yield { type: "leftOut", path: source.path, outcome: "unreadable", message: frame.message };
        break;
      }
      const { content, texts, restarted, oversized, ...place } = frame;
      const before = indexer.progress;
      const generation = before.generation + Number(restarted);
      const data = {
        generation,
        ...place,
        modifiedAt: source.modifiedAt,
        redaction: tools.redactor.version,
        ...(oversized.length > 0 && { oversized }),
      };
      const writer = open();
      // Lines that are not archived get an offset that no archive has.
      const offset = writer?.end ?? -1 - generation * 2 ** 40 - place.cursor.offset;
      if (writer) writer.append(data, content);
      else
        yield {
          type: "borrowed",
          lines: { file, frame: offset, generation, source, cursor: restarted ? null : before.cursor },
        };
      yield* indexer.add(data, texts, offset, writer?.end ?? before.archiveBytes);
    }
    yield* indexer.flush();
  } finally {
    appender?.close();
  }
}

function isSame(a: StreamDescriptor, b: StreamDescriptor): boolean {
  const folders = ({ origin }: StreamDescriptor) =>
    [origin, ...(origin?.others ?? [])].map((each) => each?.cwd);
  return a.sourcePath === b.sourcePath && String(folders(a)) === String(folders(b));
}

/** A source that cannot be read costs that source only, whereas an archive that cannot be written ends the refresh. */
function* orFailure(frames: Generator<SourceFrame>): Generator<SourceFrame | Error> {
  try {
    yield* frames;
  } catch (error) {
    yield error instanceof Error ? error : new Error(String(error));
  }
}
