import { lstatSync, readdirSync, rmdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { isMissing } from "../log/files.js";
import { retryWhileInUse } from "./retry.js";

// On Windows, `rmSync` of Node 23 to 24.13 crashes on a path that is not ASCII, or silently deletes nothing.

/** Deletes a file or a link, if it is there. */
export function removeFile(path: string): void {
  unlessMissing(() => retryWhileInUse(() => unlinkSync(path)));
}

/** Deletes a file, or a folder with all that it holds, if it is there. Links are not followed. */
export function removeTree(path: string): void {
  unlessMissing(() => {
    if (!lstatSync(path).isDirectory()) return removeFile(path);
    for (const name of readdirSync(path)) removeTree(join(path, name));
    retryWhileInUse(() => rmdirSync(path));
  });
}

function unlessMissing(step: () => void): void {
  try {
    step();
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
}
