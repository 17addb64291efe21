import { createReadStream, type Dirent, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { BacktrailError } from "../error.js";
import type { BacktrailEvent } from "../events/envelope.js";
import { EVENT_FORMAT, isLogHeader } from "../events/header.js";
import { normalizeEvent } from "../events/normalize.js";
import type { LogOptions } from "./append.js";
import { dataDirectory } from "./directories.js";
import { isMissing } from "./files.js";

const MAX_LINE_BYTES = 64 * 1024 * 1024;

/** Says which log to read, and who hears of damage. */
export interface ReadEventsOptions extends LogOptions {
  /** Called for each line that is torn, over 64 MB or no event. Lines count from 1. */
  onSkip?: (file: string, line: number) => void;
}

/**
 * Streams the events of every `*.jsonl` file under `events/`, by file name and then by line. A damaged line
 * costs only itself. Lines that share an id are all given.
 *
 * @throws `BacktrailError` `newer_format` for a file whose header is of a later release.
 */
export async function* readEvents({ env, onSkip }: ReadEventsOptions): AsyncGenerator<BacktrailEvent> {
  for (const file of logFiles(join(dataDirectory(env), "events")).sort()) {
    let number = 0;
    for await (const line of linesOf(file)) {
      number++;
      if (line === "") continue;
      const value = parseLine(line);
      if (isLogHeader(value)) {
        if (value.backtrail_log <= EVENT_FORMAT) continue;
        throw new BacktrailError(
          "newer_format",
          `${file} was written by a newer release. Upgrade Backtrail.`,
        );
      }
      const event = normalizeEvent(value);
      if (event) yield event;
      else onSkip?.(file, number);
    }
  }
}

function logFiles(folder: string): string[] {
  let entries: Dirent[];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return logFiles(path);
    return entry.name.endsWith(".jsonl") && statSync(path, { throwIfNoEntry: false })?.isFile() ? path : [];
  });
}

/** Lines without their BOM or CR. One that is too long is never held, and comes as null. */
async function* linesOf(file: string): AsyncGenerator<string | null> {
  let pieces: Buffer[] = [];
  let length = 0;
  const add = (piece: Buffer) => {
    length += piece.length;
    if (length > MAX_LINE_BYTES) pieces = [];
    else pieces.push(piece);
  };
  const take = () => {
    const line = length > MAX_LINE_BYTES ? null : Buffer.concat(pieces).toString().trim();
    pieces = [];
    length = 0;
    return line;
  };
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf(0x0a); end >= 0; end = chunk.indexOf(0x0a, start)) {
      add(chunk.subarray(start, end));
      yield take();
      start = end + 1;
    }
    add(chunk.subarray(start));
  }
  yield take();
}

function parseLine(line: string | null): unknown {
  try {
    return line && JSON.parse(line);
  } catch {
    return null;
  }
}
