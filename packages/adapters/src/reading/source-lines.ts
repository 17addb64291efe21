import { hash } from "@backtrail/schema";
import type { TranscriptAdapter } from "../contract.js";
import type { StreamIdentity } from "../stream.js";
import type { TranscriptSource } from "./discover.js";
import {
  BATCH_BYTES,
  type LineBatch,
  MAX_LINE_BYTES,
  type ReadLinesOptions,
  readLines,
  type SourceCursor,
} from "./lines.js";

const START: SourceCursor = { offset: 0, line: 0, check: "0" };

/** {@link readLines} for any `lines` stream: a JSONL file, or one that its adapter assembles. */
export function* readSourceLines(
  adapter: TranscriptAdapter,
  { path, stream, openDatabase }: TranscriptSource,
  cursor?: SourceCursor,
  options: ReadLinesOptions = {},
): Generator<LineBatch, void> {
  if (!stream.assembled) return yield* readLines(path, cursor, options);
  if (!adapter.assemble)
    throw new Error(`The adapter ${adapter.id} has an assembled stream, but no assemble().`);
  const texts = [...adapter.assemble(path, stream, openDatabase)];
  // A session that was deleted meanwhile has not been rewritten.
  if (texts.length === 0) return;

  const from = cursor?.line ? cursor : START;
  let digest = texts.slice(0, from.line).reduce((sum, text) => hash(sum, text), 0);
  let restarted = digest.toString(36) !== from.check.split(" ", 1)[0];
  let { offset, line } = restarted ? START : from;
  if (restarted) digest = 0;
  do {
    const lines: LineBatch["lines"] = [];
    const end = offset + (options.batchBytes ?? BATCH_BYTES);
    for (let text = texts[line]; text !== undefined && offset < end; text = texts[++line]) {
      const size = Buffer.byteLength(text);
      lines.push(size > MAX_LINE_BYTES ? { oversized: size } : Buffer.from(text.replaceAll("\n", " ")));
      digest = hash(digest, text);
      offset += size + 1;
    }
    const revision = line === texts.length ? stream.assembled.revision : undefined;
    const check = digest.toString(36) + (revision === undefined ? "" : ` ${revision}`);
    if (lines.length > 0 || check !== from.check) yield { lines, cursor: { offset, line, check }, restarted };
    restarted = false;
  } while (line < texts.length);
}

/** Whether a cursor stands at the end of an assembled stream, as its `revision` alone shows. */
export function isReadToEnd({ assembled }: StreamIdentity, cursor: SourceCursor): boolean {
  return assembled?.revision !== undefined && cursor.check.endsWith(` ${assembled.revision}`);
}
