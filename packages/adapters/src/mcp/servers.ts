import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { join, win32 } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { readIfThere } from "@backtrail/schema/files";
import { dataDirectory, type Env } from "@backtrail/schema/log";
import type { ParseError } from "jsonc-parser";
import { isObject } from "../parsing/fields.js";
import type { McpClient, McpSettings } from "./clients.js";

const SCRIPT = ["plugin", "marketplace", "plugin", "cli", "bin.js"];

/** A server named `backtrail` in a client's settings. */
export interface ListedServer {
  file: string;
  /** The keys that lead to the object that lists it. */
  section: string[];
  entry: Record<string, unknown>;
  /** The program and its arguments. */
  words: string[];
  /** The CLI that it starts, if `install` put it there. Any other entry is the user's own. */
  script: string | undefined;
}

/** The copy of the CLI that `install` keeps in the data folder, where it outlives a checkout or the cache of npx. */
export function serverScript(env: Env): string {
  return join(dataDirectory(env), ...SCRIPT);
}

/** The file to which a server is added. */
export function fileToEdit({ files }: McpSettings): string {
  return files.find((file) => existsSync(file)) ?? files[0];
}

/**
 * The text of a settings file, with its byte order mark. Null if there is none.
 *
 * @throws `BacktrailError`: `invalid_config` if it is not UTF-8, which is all that the clients read.
 */
export function readSettings(file: string): string | null {
  const bytes = readIfThere(file);
  if (bytes && (!isUtf8(bytes) || bytes.includes(0))) throw unusable(file, "is not UTF-8 text");
  return bytes?.toString() ?? null;
}

/**
 * The servers named `backtrail` in some of a client's files.
 *
 * @throws `BacktrailError`: `invalid_config` with the cause, if a file cannot be understood.
 */
export async function listedServers(client: McpClient, files: readonly string[]): Promise<ListedServer[]> {
  const listed: ListedServer[] = [];
  const { section, subsection } = client;
  for (const file of files) {
    const servers = (await parseSettings(file))[section];
    if (servers === undefined) continue;
    if (!isObject(servers)) throw unusable(file, `has a "${section}" that is not an object`);
    const note = (keys: string[], list: unknown) => {
      if (!isObject(list) || !Object.hasOwn(list, "backtrail")) return;
      const entry = isObject(list.backtrail) ? list.backtrail : {};
      const words = [entry.command, entry.args].flat().filter((word) => typeof word === "string");
      listed.push({ file, section: keys, entry, words, script: words.find(isInstalledScript) });
    };
    note([section], servers);
    if (subsection) note([section, subsection], servers[subsection]);
  }
  return listed;
}

/** Any data folder counts, on any system: it may have moved, and settings are often shared between machines. */
function isInstalledScript(word: string): boolean {
  return win32.isAbsolute(word) && word.replaceAll("\\", "/").endsWith(`/${SCRIPT.join("/")}`);
}

async function parseSettings(file: string): Promise<Record<string, unknown>> {
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const text = (readSettings(file) ?? "").replace(/^\uFEFF/, "");
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
    const line = text.slice(0, first.offset).split(/\r\n?|\n/).length;
    throw unusable(file, `is not valid JSON (${cause.toLowerCase()}, in line ${line})`);
  }
  if (settings !== undefined && !isObject(settings)) throw unusable(file, "holds no JSON object");
  return settings ?? {};
}

function unusable(file: string, cause: string): BacktrailError {
  return new BacktrailError("invalid_config", `${file} ${cause}.`);
}
