import { existsSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { BacktrailError, messageOf } from "../error.js";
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
  /** The hosts that had this folder before. */
  earlier?: Machine[];
}

/**
 * Reads `machine.json`, making it on first use and renewing it when it is damaged or from another host.
 * A host that had the folder before gets its id back, since each new id archives all history once more.
 * Processes that race to do either end up with the same id.
 *
 * @throws `BacktrailError`: `read_failed`, `write_failed` or `newer_format`.
 */
export function machineOf(env: Env): Machine {
  const file = join(dataDirectory(env), "machine.json");
  const label = hostname();
  if (!existsSync(file)) publish(file, { id: randomId(), label }, { exclusive: true });

  const text = read(file);
  const stored = parse(text, file);
  if (stored?.label === label) return { id: stored.id, label };
  const known = stored ? [...(stored.earlier ?? []), { id: stored.id, label: stored.label }] : [];
  // Derived instead of drawn, so that racing processes all write the same file.
  const id = known.find((each) => each.label === label)?.id ?? contentId(`${text}\n${label}\n${file}`);
  const earlier = known.filter((each) => each.label !== label);
  publish(file, { id, label, ...(earlier.length > 0 && { earlier }) });
  return { id, label };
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
  if (typeof version === "number" && version > 1) {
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

function publish(file: string, machine: MachineFile, { exclusive = false } = {}): void {
  try {
    makePrivateFolder(dirname(file));
    writeAtomic(file, `${JSON.stringify({ version: 1, ...machine })}\n`, { writer: randomId(), exclusive });
  } catch (error) {
    // Another process may have come first.
    if (!exclusive || !existsSync(file)) throw unwritable(file, error);
  }
}
