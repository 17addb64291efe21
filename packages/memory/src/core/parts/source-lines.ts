import { type LineBatch, readLines, readSourceLines, type SourceCursor } from "@backtrail/adapters";
import type { ForgetFilter, FrameFilter, Lines } from "@backtrail/archive";
import { openForeignDatabase } from "@backtrail/store";
import { loadedAdapter } from "../adapters/registry.js";
import type { ChangedSource } from "./source.js";

/** The lines of a source beyond `cursor`, as they stand in its file or as its adapter assembles them. */
export function lineBatches(
  source: ChangedSource,
  cursor?: SourceCursor,
  batchBytes?: number,
): Generator<LineBatch> {
  if (!source.stream.assembled) return readLines(source.path, cursor, { batchBytes });
  const adapter = loadedAdapter(source.provider ?? "");
  if (!adapter) throw new Error(`No adapter is loaded for ${source.path}.`);
  return readSourceLines(adapter, { ...source, openDatabase: openForeignDatabase }, cursor, { batchBytes });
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
