import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { SessionKey, StreamDescriptor } from "@backtrail/schema";
import { type Tombstone, Tombstones } from "@backtrail/schema/log";
import { type Lines, mapRecords } from "../folder/lines.js";
import { TRACE_LOG } from "../folder/names.js";
import type { Formats, StreamKind } from "../folder/transcript-format.js";
import { tracesOfRelatives, withoutCopies } from "./copies.js";
import { tracesOfOriginals } from "./imports.js";
import { ResumedSession } from "./resumed.js";
import { maskRecord } from "./shape.js";
import { parseTraces, type Trace, TraceLookup, tombstoneIdOf } from "./traces.js";

/** Takes what is forgotten out of a frame's content, which is returned itself when it holds none. */
export type FrameFilter = (content: Buffer, firstLine: number) => Buffer;

/** With its project, a session also loses turns that a forgotten project covers but no tombstone names. */
type FilteredSession = SessionKey & { project?: string; projectId?: string };

/** Keeps what was forgotten out of transcripts, wherever they come from. */
export class ForgetFilter {
  readonly tombstones: Tombstones;
  readonly traces: readonly Trace[];
  readonly #formats: Formats;
  readonly #byProvider = new Map<string, { own: TraceLookup; foreign: Trace[] }>();
  #maskRecord = maskRecord;

  constructor(
    formats: Formats,
    tombstones: readonly Tombstone[],
    traces: readonly Trace[],
    onCopy?: (copy: string) => void,
  ) {
    this.#formats = formats;
    this.tombstones = new Tombstones(tombstones, onCopy);
    // A trace is written first, so one without its tombstone is of a `forget` that never took place.
    const ids = new Set(tombstones.map(({ event_id: id }) => id));
    this.traces = traces.filter((trace) => ids.has(tombstoneIdOf(trace)));
  }

  /** A filter that masks a text even where that breaks a record, so that a preview can see the breakage. */
  static unguarded(formats: Formats, tombstone: Tombstone, onCopy: (copy: string) => void): ForgetFilter {
    const forgetFilter = new ForgetFilter(formats, [tombstone], [], onCopy);
    forgetFilter.#maskRecord = (tombstones, _, line) => tombstones.maskJson(line);
    return forgetFilter;
  }

  /** Reads the tombstones and traces of a data folder. */
  static read({ paths: { data }, formats }: { paths: { data: string }; formats: Formats }): ForgetFilter {
    const { list } = Tombstones.read({ BACKTRAIL_HOME: data });
    const events = join(data, "events");
    const files = list.some(({ sessions, spans }) => sessions || spans)
      ? readdirSync(events).map((machine) => join(events, machine, TRACE_LOG))
      : [];
    const traces = files.filter(existsSync).flatMap((file) => parseTraces(readFileSync(file, "utf8"), file));
    return new ForgetFilter(formats, list, traces);
  }

  /** Differs whenever the filter does. Tombstones are only ever added. */
  get version(): string {
    return `${this.tombstones.list.length}.${this.traces.length}.${this.tombstones.list
      .map((each) => each.event_id)
      .sort()
      .at(-1)}`;
  }

  /**
   * Whether one of a session's files holds nothing but what is forgotten, so that it is not kept at all.
   *
   * @param modifiedAt - When the client last wrote it.
   */
  holdsOnlyForgotten(
    session: FilteredSession,
    stream: StreamKind,
    lines: Lines,
    modifiedAt: number,
  ): boolean {
    if (this.tombstones.covers({ sessionId: session.sessionId })) return true;
    return this.#resumed(session)?.hasLaterContent(stream, lines, modifiedAt) === false;
  }

  /** Null when no turn of the session is forgotten. */
  #resumed(session: FilteredSession): ResumedSession | null {
    const cutoffs = this.tombstones.cutoffsOf(session).map((cutoff) => ({
      ...cutoff,
      trace: this.traces.find(
        (trace) =>
          trace.forgotten === session.sessionId && tombstoneIdOf(trace) === cutoff.tombstone.event_id,
      ),
    }));
    return cutoffs.length > 0 ? new ResumedSession(this.#formats(session.provider), cutoffs) : null;
  }

  /**
   * Gives the filter for each stream of a session, or null where there is nothing to filter.
   *
   * @param main - The session's main transcript, whose start shows whether it is a fork of a forgotten one.
   */
  forSession(
    session: FilteredSession,
    main: Lines,
  ): (stream: StreamKind, lines: Lines) => FrameFilter | null {
    const { tombstones } = this;
    const { provider, sessionId } = session;
    const { own: traces, foreign } = this.#tracesFor(provider);
    const adapter = this.traces.length > 0 ? this.#formats(provider) : undefined;
    const originals = adapter ? tracesOfOriginals(adapter, sessionId, main, foreign) : [];
    const kin = adapter && traces.list.length > 0 ? tracesOfRelatives(adapter, sessionId, main, traces) : [];
    const relatives = [...kin, ...originals];
    const resumed = this.#resumed(session);
    return (stream, lines) => {
      const copies =
        adapter && relatives.length > 0
          ? withoutCopies(adapter, stream, lines, relatives, originals, (id) =>
              tombstones.covers({ sessionId: id }),
            )
          : null;
      const mask = (content: Buffer) => {
        if (stream.format !== "lines") return tombstones.maskJson(content);
        return tombstones.holdsText(content)
          ? mapRecords(content, (line) => this.#maskRecord(tombstones, this.#formats(provider), line))
          : content;
      };
      // A copy is known by its content, and the parent's may have been hashed before or after a text was masked in it.
      const steps = [resumed?.filter(stream, lines), copies, ...(tombstones.hasTexts ? [mask, copies] : [])];
      const filters = steps.flatMap((step): FrameFilter | [] => step ?? []);
      if (filters.length === 0) return null;
      return (content, firstLine) => filters.reduce((kept, filter) => filter(kept, firstLine), content);
    };
  }

  #tracesFor(provider: string) {
    const found = this.#byProvider.get(provider) ?? {
      own: new TraceLookup(this.traces.filter((trace) => trace.provider === provider)),
      foreign: this.traces.filter((trace) => trace.provider !== provider),
    };
    this.#byProvider.set(provider, found);
    return found;
  }

  /** A descriptor with forgotten text masked in its paths and names. It is returned itself when it holds none. */
  describe(descriptor: StreamDescriptor): StreamDescriptor {
    const { sourcePath, origin } = descriptor;
    const places = JSON.stringify({ sourcePath, origin });
    const masked = this.tombstones.maskJson(places);
    return masked === places ? descriptor : { ...descriptor, ...JSON.parse(masked) };
  }
}
