import { createReadStream, type Dirent, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { BacktrailError } from "../error.js";
import { EVENT_FORMAT, isLogHeader } from "../events/header.js";
import type { LoggedEvent } from "../events/logged.js";
import { normalizeEvent } from "../events/normalize.js";
import { isLaterVersion } from "../files/version.js";
import type { LogOptions } from "./append.js";
import { dataDirectory } from "./directories.js";
import { isMissing } from "./files.js";
import { readJsonLines } from "./json-lines.js";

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
export async function* readEvents({ env, onSkip }: ReadEventsOptions): AsyncGenerator<LoggedEvent> {
  for (const file of logFiles(join(dataDirectory(env), "events")).sort()) {
    for await (const lines of readJsonLines(createReadStream(file))) {
      for (const { number, value } of lines) {
        if (isLogHeader(value)) {
          if (!isLaterVersion(value.backtrail_log, EVENT_FORMAT)) continue;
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
    return entry.name.endsWith(".jsonl") && existsSync(path) && statSync(path).isFile() ? path : [];
  });
}
