import { closeSync, fchmodSync, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { createRedactor } from "@backtrail/redact";
import { loadConfig } from "../config/load.js";
import { type CreatedEvent, createEvent, type EventInput } from "../events/create.js";
import { projectOf } from "../project/project.js";
import { dataDirectory, type Env } from "./directories.js";
import { makePrivateFolder, PRIVATE_FILE, unwritable } from "./files.js";
import { machineOf } from "./machine.js";

const NEWLINE = 0x0a;

/** Says which log to use. */
export interface LogOptions {
  /** Where `BACKTRAIL_HOME` and `HOME` are looked up, usually `process.env`. */
  env: Env;
}

/**
 * Completes an event, masks its secrets and appends it to `events/<machine>/<YYYY-MM>.jsonl`, by the UTC
 * month of its timestamp. An event with a `cwd` and no `project` gets that directory's project.
 * Any number of processes may append at once on a local file system.
 *
 * @returns The event as it was stored.
 * @throws `BacktrailError`: `invalid_event`, `invalid_config` or `write_failed`.
 */
export async function appendEvent(input: EventInput, { env }: LogOptions): Promise<CreatedEvent> {
  const event = createEvent(input);
  if (event.cwd !== undefined && event.project === undefined) {
    const { project, projectId } = projectOf(event.cwd);
    event.project = project;
    event.project_id ??= projectId;
  }
  const { redaction } = await loadConfig(env);
  const line = createRedactor(redaction).redactJson(JSON.stringify(event));

  const folder = join(dataDirectory(env), "events", machineOf(env).id);
  const file = join(folder, `${event.timestamp.slice(0, "YYYY-MM".length)}.jsonl`);
  try {
    makePrivateFolder(dirname(folder));
    makePrivateFolder(folder);
    appendLine(file, line);
  } catch (error) {
    throw unwritable(file, error);
  }
  return JSON.parse(line);
}

/** One `write` to a file opened for appending is never mixed with another, so no lock is needed. */
function appendLine(file: string, line: string): void {
  const descriptor = openSync(file, "a+", PRIVATE_FILE);
  try {
    const fenced = Buffer.from(`\n${line}\n`);
    const { size, mode, uid } = fstatSync(descriptor);
    if (mode & 0o077 && uid === process.getuid?.()) fchmodSync(descriptor, PRIVATE_FILE);

    if (size === 0 || readRange(descriptor, size - 1, size)[0] === NEWLINE) {
      writeOnce(descriptor, fenced.subarray(1));
      // Between the look and the write, another writer may have died in mid-line.
      const end = fstatSync(descriptor).size;
      if (end === size + fenced.length - 1) return;
      if (Buffer.concat([Buffer.of(NEWLINE), readRange(descriptor, size, end)]).includes(fenced)) return;
    }
    writeOnce(descriptor, fenced);
  } finally {
    closeSync(descriptor);
  }
}

function readRange(descriptor: number, start: number, end: number): Buffer {
  const bytes = Buffer.alloc(Math.max(0, end - start));
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
}

function writeOnce(descriptor: number, bytes: Buffer): void {
  const written = writeSync(descriptor, bytes);
  if (written < bytes.length) throw new Error(`only ${written} of ${bytes.length} bytes were written`);
}
