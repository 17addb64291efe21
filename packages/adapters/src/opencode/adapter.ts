import { existsSync } from "node:fs";
import { join } from "node:path";
import type { OpenDatabase, TranscriptAdapter } from "../contract.js";
import { neverThrowing } from "../parsing/parser.js";
import type { StreamIdentity } from "../stream.js";
import { SessionTables } from "./database.js";
import { decodeOpenCode } from "./decode.js";
import { OpenCodeParser } from "./parser.js";
import { treeLines, treeStreams } from "./tree.js";

const DATABASE = /^opencode(?:-[\w.-]+)?\.db(?:-wal)?$/;

/** Parts are not watched: they are most of the files, and their message is written again once they are. */
function accepts([top = "", kind = "session", ...below]: readonly string[], isDirectory: boolean): boolean {
  if (top !== "storage") return !isDirectory && DATABASE.test(top);
  if (kind !== "session" && kind !== "message") return false;
  return isDirectory ? below.length < 2 : below.length === 2 && /^[^.].*\.json$/.test(below[1] ?? "");
}

function ownerOf([top = "", kind, folder = "", name = ""]: readonly string[]): string[] {
  if (top !== "storage") return [top.replace(/-wal$/, "")];
  return [top, "message", kind === "message" ? folder : name.slice(0, -".json".length)];
}

function identify(root: string, segments: readonly string[], open?: OpenDatabase): StreamIdentity[] {
  const path = join(root, ...segments);
  if (!existsSync(path)) return [];
  if (segments.length === 1) return SessionTables.read(path, open, (tables) => tables.streams());
  return isMigrated(join(root, "opencode.db"), segments.at(-1) ?? "", open) ? [] : treeStreams(path);
}

/** The client copies the tree into its database, and leaves the tree behind. */
function isMigrated(database: string, id: string, open: OpenDatabase | undefined): boolean {
  try {
    return existsSync(database) && SessionTables.read(database, open, (tables) => tables.hasMessages(id));
  } catch {
    // The database is reported on its own.
    return false;
  }
}

function assemble(path: string, { sessionId, role }: StreamIdentity, open?: OpenDatabase): string[] {
  const isChild = role !== "main";
  if (!path.endsWith(".db")) return treeLines(path, isChild);
  const id = isChild ? role.slice("agent/".length) : sessionId;
  return SessionTables.read(path, open, (tables) => tables.lines(id, isChild));
}

/** Reads OpenCode's folder: `opencode` in `$XDG_DATA_HOME`, else in `~/.local/share`. */
export const opencodeAdapter: TranscriptAdapter = {
  id: "opencode",
  globalKeys: false,
  sessionVariable: "",
  root: (env, home) => join(env.XDG_DATA_HOME || join(home, ".local", "share"), "opencode"),
  accepts,
  ownerOf,
  identify,
  assemble,
  createParser: (stream, saved) => new OpenCodeParser(stream, saved),
  decode: neverThrowing(decodeOpenCode),
  readDocument: () => [],
  loadClient: async () => ({ name: "OpenCode", resumeArguments: (id) => ["opencode", "--session", id] }),
};
