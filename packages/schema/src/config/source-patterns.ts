import { existsSync, readdirSync } from "node:fs";
import { dirname, join, parse, sep } from "node:path";
import { readIfThere, statOf } from "../files/look.js";
import { writeAtomic } from "../files/write.js";
import { parseLine } from "../record.js";

/** A pattern that lists up to this many folders takes a few milliseconds, so its matches are never kept. */
const FEW_FOLDERS = 200;
/** Large, and no place for a client's folder. Only `**` passes them by. */
const NOT_ENTERED = /^(?:node_modules|\.git)$/;

type Kept = Record<string, { foundAt: number; folders: string[] } | undefined>;

/** How {@link foldersMatching} keeps the matches of wide patterns. */
export interface MatchCache {
  file: string;
  maxAgeMs: number;
  isReadOnly: boolean;
}

/** The folders that an absolute glob matches, in name order. */
export async function foldersMatching(pattern: string, cache: MatchCache): Promise<string[]> {
  const kept = readKept(cache.file);
  const known = kept[pattern];
  if (known && Math.abs(Date.now() - known.foundAt) < cache.maxAgeMs) return known.folders;
  const { folders, listed } = await walk(pattern);
  const entry = listed > FEW_FOLDERS ? { foundAt: Date.now(), folders } : undefined;
  if ((entry || known) && !cache.isReadOnly && existsSync(dirname(cache.file))) {
    try {
      writeAtomic(cache.file, JSON.stringify({ ...kept, [pattern]: entry }));
    } catch {
      // Without it, the next command only takes longer.
    }
  }
  return folders;
}

function readKept(file: string): Kept {
  const kept = parseLine(String(readIfThere(file) ?? ""));
  return typeof kept === "object" ? (kept as Kept) : {};
}

/** Goes name by name, so that only the folders in which a wildcard stands are listed. */
async function walk(pattern: string): Promise<{ folders: string[]; listed: number }> {
  const { default: picomatch } = await import("picomatch");
  let listed = 0;
  const list = (folder: string) => {
    listed++;
    try {
      return readdirSync(folder, { withFileTypes: true });
    } catch {
      // A pattern over several users' homes meets some that are closed.
      return [];
    }
  };
  // It follows no link, since links can loop.
  const withAllBelow = (folder: string): string[] => [
    folder,
    ...list(folder).flatMap((entry) =>
      entry.isDirectory() && !NOT_ENTERED.test(entry.name) ? withAllBelow(join(folder, entry.name)) : [],
    ),
  ];
  const { root } = parse(pattern);
  let folders = [root];
  for (const name of pattern.slice(root.length).split(sep)) {
    const matches = picomatch(name.replace(/[()|!]/g, "\\$&"), {
      dot: true,
      nocase: process.platform === "win32",
    });
    const step = (folder: string) => {
      if (name === "**") return withAllBelow(folder);
      // A folder may really be called `[work]`.
      if (!picomatch.scan(name).isGlob || existsSync(join(folder, name))) return join(folder, name);
      return list(folder).flatMap((entry) => (matches(entry.name) ? join(folder, entry.name) : []));
    };
    folders = [...new Set(folders.flatMap(step))].filter((folder) => statOf(folder)?.isDirectory());
  }
  return { folders: folders.sort(), listed };
}
