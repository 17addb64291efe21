import { copyFileSync, mkdirSync, readdirSync, statSync, utimesSync } from "node:fs";
import { dirname, join, relative } from "node:path";

interface FileEntry {
  path: string;
  bytes: number;
  modifiedAt: number;
}

export function filesUnder(folder: string): FileEntry[] {
  if (!statSync(folder, { throwIfNoEntry: false })) return [];
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap((name) => {
    const path = join(folder, name);
    const stats = statSync(path);
    return stats.isFile() ? { path, bytes: stats.size, modifiedAt: stats.mtimeMs } : [];
  });
}

/** Copies files to the same place below another folder, with their times. */
export function copyFiles(files: readonly FileEntry[], from: string, to: string): void {
  for (const { path, modifiedAt } of files) {
    const copy = join(to, relative(from, path));
    mkdirSync(dirname(copy), { recursive: true, mode: 0o700 });
    copyFileSync(path, copy);
    utimesSync(copy, new Date(modifiedAt), new Date(modifiedAt));
  }
}

export function bytesOf(files: readonly FileEntry[]): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
}

export const TRANSCRIPT_FOLDERS = [".claude/projects", ".codex/sessions", ".copilot/session-state"];

/** Sub-agents' transcripts included. */
export function transcriptsIn(home: string): FileEntry[] {
  return TRANSCRIPT_FOLDERS.flatMap((folder) => filesUnder(join(home, folder)));
}

/** Each session's main transcript, in falling order of size or of time. */
export function sessionsIn(home: string, by: "bytes" | "modifiedAt"): (FileEntry & { sessionId: string })[] {
  return transcriptsIn(home)
    .flatMap((file) => {
      const sessionId = /([\da-f-]{36})(?:[\\/]events)?\.jsonl$/.exec(file.path)?.[1];
      return sessionId ? { ...file, sessionId } : [];
    })
    .sort((a, b) => b[by] - a[by]);
}

export function largestSessionIn(home: string): FileEntry & { sessionId: string } {
  const [largest] = sessionsIn(home, "bytes");
  if (!largest) throw new Error(`${home} has no transcripts. Delete it, and it will be written anew.`);
  return largest;
}
