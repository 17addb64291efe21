import { parseLine } from "@backtrail/adapters";
import { type ClientFolder, placeOf } from "@backtrail/adapters/restore";
import { expiredBefore, type ForgetFilter, type FrameFilter, textsOf } from "@backtrail/archive";
import { createRedactor, type Redactor } from "@backtrail/redact";
import type { SessionKey } from "@backtrail/schema";
import { forgetFilterOf } from "../../core/forgetting.js";
import type { Settings } from "../../core/settings.js";
import { type Chunk, contentOf, generationsOf, redacted, type Stream } from "../../read/streams.js";

/** Holds an import to the rules that this machine's own transcripts meet. */
export class Gate {
  readonly redactor: Redactor;
  readonly #settings: Settings;
  readonly #folder: ClientFolder | undefined;
  readonly #forgetFilter: ForgetFilter;

  constructor(settings: Settings, folder: ClientFolder | undefined) {
    this.#settings = settings;
    this.#folder = folder;
    this.redactor = createRedactor(settings.config.redaction);
    this.#forgetFilter = forgetFilterOf(settings.paths.data);
  }

  /** Why a session stays out, if it does. */
  refusalOf(session: SessionKey, streams: readonly Stream[]): "forgotten" | "excluded" | "expired" | null {
    const origin = streams.find(({ descriptor }) => descriptor.origin)?.descriptor.origin;
    const span = this.#spanOf(streams);
    const kept = this.#kept(session, streams);
    const isEmptied =
      kept.length < streams.length && kept.every(({ descriptor }) => descriptor.format !== "lines");
    if (isEmptied || this.#forgetFilter.tombstones.covers({ ...session, lastAt: span.lastAt }))
      return "forgotten";
    if (origin && this.#settings.isExcluded?.(origin)) return "excluded";
    return (span.lastAt ?? Infinity) < expiredBefore(this.#settings) ? "expired" : null;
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
      const [cwd, time] = [descriptor.origin?.cwd ?? "", stream.chunks[0]?.modifiedAt ?? 0];
      const sourcePath = (this.#folder && placeOf(this.#folder, descriptor, cwd, time)) ?? "";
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
  #spanOf(streams: readonly Stream[]): { startedAt?: number; lastAt?: number } {
    const span: { startedAt?: number; lastAt?: number } = {};
    for (const stream of streams.filter(({ descriptor }) => descriptor.format === "lines")) {
      const parser = this.#settings.adapters.get(stream.descriptor.provider)?.createParser(stream.descriptor);
      for (const record of linesOf(stream).map(parseLine)) {
        for (const event of (typeof record === "object" && parser?.push(record)) || []) {
          if (event.type !== "part" || event.timestamp === null) continue;
          span.startedAt = Math.min(span.startedAt ?? Infinity, event.timestamp);
          span.lastAt = Math.max(span.lastAt ?? 0, event.timestamp);
        }
      }
    }
    return span;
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
