import { createRedactor, type Redactor } from "@backtrail/redact";
import { parseRecords, type SessionKey } from "@backtrail/schema";
import type { ExclusionTest } from "@backtrail/schema/log";
import { expiredBefore, type FolderSettings } from "../folder/data-folder.js";
import { textsOf } from "../folder/lines.js";
import type { Formats } from "../folder/transcript-format.js";
import { ForgetFilter, type FrameFilter } from "../forget/filter.js";
import { type Chunk, contentOf, generationsOf, redacted, type Stream } from "./stream.js";

/** The data folder that takes an import, and what only its owner can tell. */
export interface ImportTarget extends FolderSettings {
  formats: Formats;
  isExcluded?: ExclusionTest | null;
  /** Where this machine's client would keep a stream. */
  placeOf(stream: Stream): string | null;
  /** What the folder has of a session already. */
  streamsOf(session: SessionKey): Stream[];
}

/** Holds an import to the rules that this machine's own transcripts meet. */
export class Gate {
  readonly redactor: Redactor;
  readonly #target: ImportTarget;
  readonly #forgetFilter: ForgetFilter;

  constructor(target: ImportTarget) {
    this.#target = target;
    this.redactor = createRedactor(target.config.redaction);
    this.#forgetFilter = ForgetFilter.read(target);
  }

  /** Why a session stays out, if it does. */
  refusalOf(session: SessionKey, streams: readonly Stream[]): "forgotten" | "excluded" | "expired" | null {
    const origin = streams.find(({ descriptor }) => descriptor.origin)?.descriptor.origin;
    const lastAt = this.#lastTimeOf(streams);
    const kept = this.#kept(session, streams);
    const isEmptied =
      kept.length < streams.length && kept.every(({ descriptor }) => descriptor.format !== "lines");
    if (isEmptied || this.#forgetFilter.tombstones.covers({ ...session, lastAt })) return "forgotten";
    if (this.#target.isExcluded?.(origin ?? null)) return "excluded";
    return (lastAt ?? Infinity) < expiredBefore(this.#target) ? "expired" : null;
  }

  /** A session's streams as they may be archived: without secrets, and without what was forgotten. */
  cleaned(session: SessionKey, given: readonly Stream[]): Stream[] {
    const streams = this.#kept(session, given).map((stream) => redacted(stream, this.redactor));
    const main = streams.find(({ descriptor }) => descriptor.role === "main");
    const filterFor = this.#forgetFilter.forSession(inProject(session, given), () =>
      main ? linesOf(main) : [],
    );
    return streams.map((stream) => {
      const { descriptor } = stream;
      // The other machine's path means nothing here, and must not lead anything to read a file.
      const sourcePath = this.#target.placeOf(stream) ?? "";
      const origin = JSON.parse(this.redactor.redactJson(JSON.stringify(descriptor.origin)));
      return {
        ...stream,
        descriptor: this.#forgetFilter.describe({ ...descriptor, sourcePath, origin, imported: true }),
        chunks: generationsOf(stream).flatMap((chunks) =>
          filteredChunks(
            chunks,
            filterFor(descriptor, () => linesOf({ chunks })),
          ),
        ),
      };
    });
  }

  /** The streams that hold more than forgotten turns. */
  #kept(session: SessionKey, streams: readonly Stream[]): Stream[] {
    return streams.filter(
      ({ descriptor, chunks }) =>
        !this.#forgetFilter.holdsOnlyForgotten(
          inProject(session, streams),
          descriptor,
          () => linesOf({ chunks }),
          chunks.at(-1)?.modifiedAt || Infinity,
        ),
    );
  }

  /** By the transcripts themselves: the times of files change when they are copied. */
  #lastTimeOf(streams: readonly Stream[]): number | undefined {
    let last: number | undefined;
    for (const stream of streams.filter(({ descriptor }) => descriptor.format === "lines")) {
      const parser = this.#target.formats(stream.descriptor.provider)?.createParser(stream.descriptor);
      for (const record of linesOf(stream).flatMap((line) => parseRecords(line).records))
        for (const event of parser?.push(record) ?? [])
          if (event.type === "part" && event.timestamp !== null) last = Math.max(last ?? 0, event.timestamp);
    }
    return last;
  }
}

function inProject(session: SessionKey, streams: readonly Stream[]) {
  const origin = streams.find(({ descriptor }) => descriptor.origin)?.descriptor.origin;
  return { ...session, project: origin?.project, projectId: origin?.projectId };
}

function filteredChunks(generation: Chunk[], filter: FrameFilter | null): Chunk[] {
  if (!filter) return generation;
  let line = 0;
  return generation.map((chunk) => {
    const content = filter(chunk.content, line);
    line += textsOf(chunk.content, "lines").length;
    return { ...chunk, content };
  });
}

/** Of its latest generation. */
function linesOf(stream: Pick<Stream, "chunks">): string[] {
  return textsOf(contentOf(generationsOf(stream).at(-1) ?? []), "lines");
}
