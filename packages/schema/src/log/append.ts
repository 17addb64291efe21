import { closeSync, fchmodSync, fstatSync, openSync, readSync, statSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { createRedactor } from "@backtrail/redact";
import { exclusionsOf } from "../config/exclusions.js";
import { loadConfig } from "../config/load.js";
import type { Config } from "../config/settings.js";
import { type CreatedEvent, createEvent, type EventInput } from "../events/create.js";
import { checkOptions, other, toggle } from "../options.js";
import { type Project, projectOf } from "../project/project.js";
import { findRepository } from "../project/repository.js";
import { isRecord } from "../record.js";
import { dataDirectory, type Env } from "./directories.js";
import { makePrivateFolder, PRIVATE_FILE, unwritable } from "./files.js";
import { machineOf } from "./machine.js";
import { Tombstones } from "./tombstones.js";

const NEWLINE = 0x0a;
const LINES_PER_WRITE = 500;

const LOG_OPTIONS = { env: other("Says which log to use", "an object", isRecord) };
const APPEND_OPTIONS = {
  ...LOG_OPTIONS,
  config: other("The user's settings", "an object", isRecord),
  dryRun: toggle("Write nothing"),
};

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
 * @throws `BacktrailError`: `invalid_argument`, `invalid_event`, `invalid_config` or `write_failed`.
 */
export async function appendEvent(input: EventInput, options: LogOptions): Promise<CreatedEvent> {
  checkOptions("appendEvent", LOG_OPTIONS, options);
  const { env } = options;
  const event = placed(createEvent(input), projectOf);
  const config = await loadConfig(env);
  const tombstones = Tombstones.read(env);
  const stored = masker(config, tombstones)(event);
  if (!tombstones.coversEvent(event)) write([stored], env);
  return stored;
}

/** Says which log to append to, and how. */
export interface AppendOptions extends LogOptions {
  /** The user's settings, where they have been loaded already. */
  config?: Config;
  /** Write nothing, and return what would be stored. */
  dryRun?: boolean;
}

/**
 * Does what {@link appendEvent} does for many events, in few writes, and leaves out those that `exclude`
 * in config.json covers or that were forgotten. Nothing is written unless all are valid.
 *
 * @returns The events that were stored.
 * @throws `BacktrailError`: `invalid_argument`, `invalid_event`, `invalid_config` or `write_failed`.
 */
export async function appendEvents(
  inputs: readonly EventInput[],
  options: AppendOptions,
): Promise<CreatedEvent[]> {
  checkOptions("appendEvents", APPEND_OPTIONS, options);
  const { env, config: given, dryRun } = options;
  const config = given ?? (await loadConfig(env));
  const projects = new Map<string, Project>();
  const locate = (directory: string) => {
    const project = projects.get(directory) ?? projectOf(directory);
    projects.set(directory, project);
    return project;
  };
  const events = inputs.map((input) => placed(createEvent(input), locate));
  const isExcluded = await exclusionsOf(config.exclude);
  const tombstones = Tombstones.read(env);
  const allowed = events.filter((event) => {
    const { cwd, project, project_id: projectId } = event;
    if (tombstones.coversEvent(event)) return false;
    return !isExcluded?.({ cwd, root: cwd && findRepository(cwd)?.root, project, projectId });
  });
  if (allowed.length === 0) return [];
  const stored = allowed.map(masker(config, tombstones));
  if (!dryRun) write(stored, env);
  return stored;
}

function placed(event: CreatedEvent, locate: (directory: string) => Project): CreatedEvent {
  if (event.cwd === undefined || event.project !== undefined) return event;
  const { project, projectId } = locate(event.cwd);
  return { ...event, project, project_id: event.project_id ?? projectId };
}

function masker({ redaction }: Config, tombstones: Tombstones): (event: CreatedEvent) => CreatedEvent {
  const redactor = createRedactor(redaction);
  return (event) => JSON.parse(tombstones.maskJson(redactor.redactJson(JSON.stringify(event))));
}

function write(events: readonly CreatedEvent[], env: Env): void {
  const months = new Map<string, string[]>();
  for (const event of events) {
    const month = event.timestamp.slice(0, "YYYY-MM".length);
    const lines = months.get(month) ?? [];
    months.set(month, lines);
    lines.push(JSON.stringify(event));
  }

  const folder = join(dataDirectory(env), "events", machineOf(env).id);
  for (const [month, lines] of months) {
    const file = join(folder, `${month}.jsonl`);
    try {
      makePrivateFolder(dirname(folder));
      makePrivateFolder(folder);
      for (let at = 0; at < lines.length; at += LINES_PER_WRITE) {
        appendLines(file, lines.slice(at, at + LINES_PER_WRITE).join("\n"));
      }
    } catch (error) {
      throw unwritable(file, error);
    }
  }
}

/** `forget` replaces a log by renaming, and lines that went to the old file would go with it. */
function appendLines(file: string, lines: string): void {
  const written = appendLine(file, lines);
  if (statSync(file, { throwIfNoEntry: false })?.ino !== written) appendLine(file, lines);
}

/** One `write` to a file opened for appending is never mixed with another, so no lock is needed. Returns its inode. */
function appendLine(file: string, line: string): number {
  const descriptor = openSync(file, "a+", PRIVATE_FILE);
  try {
    const fenced = Buffer.from(`\n${line}\n`);
    const { size, mode, uid, ino } = fstatSync(descriptor);
    if (mode & 0o077 && uid === process.getuid?.()) fchmodSync(descriptor, PRIVATE_FILE);

    if (size === 0 || readRange(descriptor, size - 1, size)[0] === NEWLINE) {
      writeOnce(descriptor, fenced.subarray(1));
      // Another writer may have died in the middle of a line between the check of the file's end and this write.
      const end = fstatSync(descriptor).size;
      if (end === size + fenced.length - 1) return ino;
      if (Buffer.concat([Buffer.of(NEWLINE), readRange(descriptor, size, end)]).includes(fenced)) return ino;
    }
    writeOnce(descriptor, fenced);
    return ino;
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
