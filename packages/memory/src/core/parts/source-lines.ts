import { type LineBatch, readLines, readSourceLines, type SourceCursor } from "@backtrail/adapters";
import type { ForgetFilter, FrameFilter, Lines } from "@backtrail/archive";
import { openForeignDatabase } from "@backtrail/store";
import { loadedAdapter } from "../adapters/registry.js";
import type { ChangedSource } from "./source.js";

/** The sources that are assembled only once, with their lines from then on. */
const held = new WeakMap<ChangedSource, string[] | null>();

/** Keeps a source's assembled lines for all who read it, until the returned function is called. */
export function holdLines(source: ChangedSource): () => void {
  held.set(source, null);
  return () => held.delete(source);
}

/** The lines of a source beyond `cursor`, as they stand in its file or as its adapter assembles them. */
export function lineBatches(
  source: ChangedSource,
  cursor?: SourceCursor,
  batchBytes?: number,
): Generator<LineBatch> {
  if (!source.stream.assembled) return readLines(source.path, cursor, { batchBytes });
  const adapter = loadedAdapter(source.provider ?? "");
  if (!adapter) throw new Error(`No adapter is loaded for ${source.path}.`);
  if (held.get(source) === null && adapter.assemble)
    held.set(source, [...adapter.assemble(source.path, source.stream, openForeignDatabase)]);
  const lines = held.get(source);
  const reader = lines ? { ...adapter, assemble: () => lines } : adapter;
  return readSourceLines(reader, { ...source, openDatabase: openForeignDatabase }, cursor, { batchBytes });
}

/** A source's lines from its start, read only when asked for. */
export function sourceLines(source: ChangedSource): Lines {
  return function* () {
    try {
      for (const { lines } of lineBatches(source))
        for (const line of lines) yield "oversized" in line ? "" : String(line);
    } catch {
      // Archiving the source meets the same error, and reports it.
    }
  };
}

/** What takes forgotten text out of one of a client's files, read on its own. */
export function sourceFilter(
  forgetFilter: ForgetFilter,
  provider: string,
  source: ChangedSource,
): FrameFilter | null {
  const lines = sourceLines(source);
  return forgetFilter.forSession({ provider, sessionId: source.stream.sessionId }, lines)(
    source.stream,
    lines,
  );
}
