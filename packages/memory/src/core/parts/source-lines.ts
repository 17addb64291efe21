import { type LineBatch, readLines, readSourceLines, type SourceCursor } from "@backtrail/adapters";
import { openForeignDatabase } from "@backtrail/store/internal";
import { loadedAdapter } from "../adapters/registry.js";
import type { Source } from "./source.js";

/** The lines of a source beyond `cursor`, as they stand in its file or as its adapter assembles them. */
export function lineBatches(
  source: Source,
  cursor?: SourceCursor,
  batchBytes?: number,
): Generator<LineBatch> {
  if (!source.stream.assembled) return readLines(source.path, cursor, { batchBytes });
  const adapter = loadedAdapter(source.provider ?? "");
  if (!adapter) throw new Error(`No adapter is loaded for ${source.path}.`);
  return readSourceLines(adapter, { ...source, openDatabase: openForeignDatabase }, cursor, { batchBytes });
}
