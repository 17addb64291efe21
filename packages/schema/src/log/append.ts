import { closeSync, fchmodSync, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { createRedactor } from "@backtrail/redact";
import { exclusionsOf } from "../config/exclusions.js";
import { type Config, loadConfig } from "../config/load.js";
import { type CreatedEvent, createEvent, type EventInput } from "../events/create.js";
import { type Project, projectOf } from "../project/project.js";
import { findRepository } from "../project/repository.js";
import { dataDirectory, type Env } from "./directories.js";
import { makePrivateFolder, PRIVATE_FILE, unwritable } from "./files.js";
import { machineOf } from "./machine.js";

const NEWLINE = 0x0a;
const LINES_PER_WRITE = 500;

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
  const event = placed(createEvent(input), projectOf);
  const [stored = event] = write([event], await loadConfig(env), env);
  return stored;
}

/** Says which log to append to, and how. */
export interface AppendOptions extends LogOptions {
  /** The user's settings, where they have been loaded already. */
  config?: Config;
  /** Write nothing, and return what would be stored, with its secrets not yet masked. */
  dryRun?: boolean;
}

/**
 * Does what {@link appendEvent} does for many events, in few writes, and leaves out those that `exclude`
 * in config.json covers. Nothing is written unless all are valid.
 *
 * @returns The events that were stored.
 * @throws `BacktrailError`: `invalid_event`, `invalid_config` or `write_failed`.
 */
export async function appendEvents(
  inputs: readonly EventInput[],
  { env, config: given, dryRun }: AppendOptions,
): Promise<CreatedEvent[]> {
  const config = given ?? (await loadConfig(env));
  const projects = new Map<string, Project>();
  const locate = (directory: string) => {
    const project = projects.get(directory) ?? projectOf(directory);
    projects.set(directory, project);
    return project;
  };
  const events = inputs.map((input) => placed(createEvent(input), locate));
  const isExcluded = await exclusionsOf(config.exclude);
  const allowed = events.filter(
    ({ cwd, project, project_id: projectId }) =>
      !isExcluded?.({ cwd, root: cwd && findRepository(cwd)?.root, project, projectId }),
  );
  if (allowed.length === 0) return [];
  return dryRun ? allowed : write(allowed, config, env);
}

function placed(event: CreatedEvent, locate: (directory: string) => Project): CreatedEvent {
  if (event.cwd === undefined || event.project !== undefined) return event;
  const { project, projectId } = locate(event.cwd);
  return { ...event, project, project_id: event.project_id ?? projectId };
}

function write(events: readonly CreatedEvent[], { redaction }: Config, env: Env): CreatedEvent[] {
  const redactor = createRedactor(redaction);
  const months = new Map<string, string[]>();
  const stored = events.map((event): CreatedEvent => {
    const month = event.timestamp.slice(0, "YYYY-MM".length);
    const line = redactor.redactJson(JSON.stringify(event));
    months.get(month)?.push(line) ?? months.set(month, [line]);
    return JSON.parse(line);
  });

  const folder = join(dataDirectory(env), "events", machineOf(env).id);
  for (const [month, lines] of months) {
    const file = join(folder, `${month}.jsonl`);
    try {
      makePrivateFolder(dirname(folder));
      makePrivateFolder(folder);
      for (let at = 0; at < lines.length; at += LINES_PER_WRITE) {
        appendLine(file, lines.slice(at, at + LINES_PER_WRITE).join("\n"));
      }
    } catch (error) {
      throw unwritable(file, error);
    }
  }
  return stored;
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
