import { existsSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { BacktrailError, messageOf } from "../error.js";
import { isLaterVersion } from "../files/version.js";
import { writeAtomic } from "../files/write.js";
import { contentId, randomId } from "../ids.js";
import { isRecord } from "../record.js";
import { dataDirectory, type Env } from "./directories.js";
import { isMissing, makePrivateFolder, unwritable } from "./files.js";

/** The computer that writes to a data folder. */
export interface Machine {
  /** Names this machine's folders under `archive/` and `events/`. */
  id: string;
  /** The host name. */
  label: string;
}

interface MachineFile extends Machine {
  /** The ids that this data folder had before. Another machine may still use one. */
  earlier: Machine[];
}

/**
 * Reads `machine.json`, making it on first use or when it is damaged. A new host name changes only the label.
 * Processes that race to write it end up with the same id.
 *
 * @throws `BacktrailError`: `read_failed`, `write_failed` or `newer_format`.
 */
export function machineOf(env: Env): Machine {
  const { id, label } = load(fileOf(env));
  return { id, label };
}

/**
 * Gives the data folder a new id, for when a copy of it turns out to use the same one.
 */
export function renewMachine(env: Env): Machine {
  const { earlier, ...before } = load(fileOf(env));
  const machine = { id: randomId(), label: before.label };
  publish(fileOf(env), { ...machine, earlier: [...earlier, before] });
  return machine;
}

function fileOf(env: Env): string {
  return join(dataDirectory(env), "machine.json");
}

function load(file: string): MachineFile {
  const label = hostname();
  if (!existsSync(file)) publish(file, { id: randomId(), label, earlier: [] }, { exclusive: true });

  const text = read(file);
  const stored = parse(text, file);
  if (stored?.label === label) return stored;
  // The id is derived instead of random, so that racing processes all write the same file.
  const id = stored?.id ?? contentId(`${text}\n${label}\n${file}`);
  const machine = { id, label, earlier: stored?.earlier ?? [] };
  publish(file, machine);
  return machine;
}

function read(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch (cause) {
    if (isMissing(cause)) return "";
    throw new BacktrailError(
      "read_failed",
      `Cannot read ${file} (${messageOf(cause)}). Check its permissions.`,
      {
        cause,
      },
    );
  }
}

function parse(text: string, file: string): MachineFile | null {
  let value: unknown;
  try {
    value = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    return null;
  }
  if (!isRecord(value)) return null;
  const { version, earlier } = value;
  if (isLaterVersion(version)) {
    throw new BacktrailError("newer_format", `${file} was written by a newer release. Upgrade Backtrail.`);
  }
  return isMachine(value)
    ? { id: value.id, label: value.label, earlier: Array.isArray(earlier) ? earlier.filter(isMachine) : [] }
    : null;
}

/** The id becomes a folder name, so it may hold nothing that leads out of the data folder. */
function isMachine(value: unknown): value is Machine {
  if (!isRecord(value)) return false;
  const { id, label } = value;
  return typeof id === "string" && /^[\w-]{1,64}$/.test(id) && typeof label === "string";
}

function publish(file: string, { earlier, ...machine }: MachineFile, { exclusive = false } = {}): void {
  const stored = { version: 1, ...machine, ...(earlier.length > 0 && { earlier }) };
  try {
    makePrivateFolder(dirname(file));
    writeAtomic(file, `${JSON.stringify(stored)}\n`, { writer: randomId(), exclusive });
  } catch (error) {
    // Another process may have come first.
    if (!exclusive || !existsSync(file)) throw unwritable(file, error);
  }
}
