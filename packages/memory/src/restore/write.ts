import { BacktrailError } from "@backtrail/schema";
import { removeFile, writeAtomic } from "@backtrail/schema/files";
import type { PlannedFile } from "./plan.js";

/** Creates all of the files that have content, or none. */
export function writeFiles(files: readonly PlannedFile[]): void {
  const written: string[] = [];
  for (const { path, content } of files) {
    if (!content) continue;
    try {
      writeAtomic(path, content, { writer: process.pid, exclusive: true });
      written.push(path);
    } catch (cause) {
      for (const each of written) removeFile(each);
      const message = `${path} cannot be written (${(cause as Error).message}). Nothing was restored.`;
      throw new BacktrailError("write_failed", message, { cause });
    }
  }
}
