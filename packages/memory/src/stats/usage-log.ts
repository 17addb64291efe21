import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { cut } from "@backtrail/ranking";
import { createRedactor } from "@backtrail/redact";
import { BacktrailError } from "@backtrail/schema";
import { isLaterVersion } from "@backtrail/schema/files";
import { Tombstones } from "@backtrail/schema/log";
import type { Settings } from "../settings.js";
import type { Recall } from "./options.js";

const FORMAT = 1;
/** The log is this file and the one that it last replaced, so it holds some 5,000 to 10,000 calls. */
const MOST_BYTES = 2 ** 20;
const FILES = { current: "usage.jsonl", older: "usage.1.jsonl" };
const MOST_CHARACTERS = 200;

/** One line of the usage log. */
export interface Use {
  version: number;
  timestamp: string;
  via: string;
  tool: string;
  found: number;
  /** The calling agent's. */
  session_id?: string;
  asked?: string;
  project?: string;
}

/** Never fails: a reply matters more than its count, and a sandbox forbids the write. */
export function appendUse(settings: Settings, { via, tool, found, asked, project }: Recall): void {
  const { env, adapters, paths } = settings;
  try {
    const use: Use = {
      version: FORMAT,
      timestamp: new Date().toISOString(),
      via,
      tool,
      found,
      session_id: [...adapters.values()].map(({ sessionVariable }) => env[sessionVariable]).find(Boolean),
      asked: masked(asked, settings),
      project: masked(project, settings),
    };
    const file = join(paths.state, FILES.current);
    const bytes = statSync(file, { throwIfNoEntry: false })?.size;
    if (bytes === undefined) mkdirSync(paths.state, { recursive: true, mode: 0o700 });
    else if (bytes > MOST_BYTES) renameSync(file, join(paths.state, FILES.older));
    // It starts its own line, in case the last one was cut short.
    appendFileSync(file, `\n${JSON.stringify(use)}`, { mode: 0o600 });
  } catch {
    // The call goes uncounted.
  }
}

/** Masking comes before cutting, since half a secret is not recognised. */
function masked(value: unknown, { env, config }: Settings): string | undefined {
  const text = [value ?? []].flat().join(", ");
  if (!text) return undefined;
  return cut(Tombstones.read(env).mask(createRedactor(config.redaction).redact(text)), MOST_CHARACTERS);
}

/** Oldest first, and how many lines were torn or otherwise unreadable. */
export function readUses({ paths }: Settings): { uses: Use[]; unreadable: number } {
  const lines = [FILES.older, FILES.current].flatMap((name) => {
    const file = join(paths.state, name);
    if (!existsSync(file)) return [];
    return readFileSync(file, "utf8")
      .split("\n")
      .filter((line) => line.trim())
      .map((line) => parseUse(line, file));
  });
  const uses = lines.filter((use) => use !== undefined);
  return { uses, unreadable: lines.length - uses.length };
}

function parseUse(line: string, file: string): Use | undefined {
  let use: Partial<Record<keyof Use, unknown>> | null;
  try {
    use = JSON.parse(line.trim());
  } catch {
    return undefined;
  }
  if (typeof use?.version !== "number") return undefined;
  if (isLaterVersion(use.version, FORMAT)) {
    const message = `${file} was written by a newer Backtrail. Upgrade, or delete the file to start counting anew.`;
    throw new BacktrailError("newer_format", message);
  }
  const texts = [use.timestamp, use.via, use.tool, use.session_id ?? "", use.asked ?? "", use.project ?? ""];
  const isWhole = texts.every((text) => typeof text === "string") && typeof use.found === "number";
  return isWhole && !Number.isNaN(Date.parse(use.timestamp as string)) ? (use as Use) : undefined;
}
