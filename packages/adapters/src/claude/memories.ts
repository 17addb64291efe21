import { createReadStream } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isFile, pathsIn } from "@backtrail/schema/files";
import { readJsonLines } from "@backtrail/schema/log";
import type { Client, SavedMemories } from "../client.js";
import { objectOf, stringOf } from "../parsing/fields.js";

/** Claude Code saves its notes in `projects/<project>/memory`. */
export const memories: Client["memories"] = {
  all: (root) => projectsIn(root).flatMap(savedIn),
  at(path) {
    const folder = isFile(path) ? dirname(path) : path;
    if (basename(folder) !== "memory") return [path, ...projectsIn(path)].flatMap(savedIn);
    return [saved(dirname(folder), path === folder ? notesIn(folder) : [path])];
  },
};

function projectsIn(root: string): string[] {
  return pathsIn(join(root, "projects"));
}

function savedIn(project: string): SavedMemories[] {
  const files = notesIn(join(project, "memory"));
  return files.length > 0 ? [saved(project, files)] : [];
}

/** MEMORY.md only lists the other files, where there are any. */
function notesIn(folder: string): string[] {
  const all = pathsIn(folder, ".md").filter(isFile);
  return all.length > 1 ? all.filter((path) => basename(path) !== "MEMORY.md") : all;
}

function saved(project: string, files: string[]): SavedMemories {
  const owner = basename(project);
  return {
    folder: join(project, "memory"),
    files,
    owner,
    // The folder's name cannot be decoded. Its transcripts tell, even those that are excluded or only archived.
    async directory(sessions, onError) {
      for (const transcript of pathsIn(project, ".jsonl").filter(isFile)) {
        try {
          for await (const lines of readJsonLines(createReadStream(transcript))) {
            const cwd = lines.map(({ value }) => stringOf(objectOf(value).cwd)).find(Boolean);
            if (cwd) return cwd;
          }
        } catch (error) {
          onError(transcript, error);
        }
      }
      return (await sessions()).find(
        ({ cwd, filePath }) =>
          basename(dirname(filePath)) === owner || cwd.replace(/[^a-z\d]/gi, "-") === owner,
      )?.cwd;
    },
  };
}
