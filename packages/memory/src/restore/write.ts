import { constants, copyFileSync, linkSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import type { PlannedFile } from "./plan.js";

/** Creates all of the files that have content, or none. */
export function writeFiles(files: readonly PlannedFile[]): void {
  const written: string[] = [];
  for (const { path, content } of files) {
    if (!content) continue;
    try {
      create(path, content);
      written.push(path);
    } catch (cause) {
      for (const each of written) rmSync(each, { force: true });
      const message = `${path} cannot be written (${(cause as Error).message}). Nothing was restored.`;
      throw new BacktrailError("write_failed", message, { cause });
    }
  }
}

/** A link appears whole, and unlike a rename it never replaces a file. */
function create(path: string, content: Buffer): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = join(dirname(path), `.restoring-${process.pid}.tmp`);
  try {
    writeFileSync(draft, content, { mode: 0o600 });
    try {
      linkSync(draft, path);
    } catch {
      // Some file systems have no links.
      copyFileSync(draft, path, constants.COPYFILE_EXCL);
    }
  } finally {
    rmSync(draft, { force: true });
  }
}
