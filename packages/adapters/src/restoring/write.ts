import { BacktrailError } from "@backtrail/schema";
import { moveFile, removeFile, writeAtomic } from "@backtrail/schema/files";
import type { PlannedFile } from "./plan.js";

/**
 * Creates all of the files that have content, or none. A file that must make room is renamed, and deleted only if
 * it is blank.
 *
 * @returns The new path of each file that was renamed and is kept.
 */
export function writeFiles(files: readonly PlannedFile[]): string[] {
  const undo: (() => void)[] = [];
  const moved: { aside: string; isBlank: boolean }[] = [];
  for (const { path, content, replaces, state } of files) {
    if (!content) continue;
    try {
      if (replaces) {
        const aside = `${replaces}.before-restore-${Date.now()}`;
        moveFile(replaces, aside);
        undo.unshift(() => moveFile(aside, replaces));
        moved.push({ aside, isBlank: state === "blank" });
      }
      writeAtomic(path, content, { writer: process.pid, exclusive: true });
      undo.unshift(() => removeFile(path));
    } catch (cause) {
      for (const step of undo) step();
      const message = `${path} cannot be written (${(cause as Error).message}). Nothing was restored.`;
      throw new BacktrailError("write_failed", message, { cause });
    }
  }
  for (const { aside, isBlank } of moved) if (isBlank) removeFile(aside);
  return moved.flatMap(({ aside, isBlank }) => (isBlank ? [] : aside));
}
