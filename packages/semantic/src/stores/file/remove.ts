import { unlinkSync } from "node:fs";
import { systemCodeOf } from "../../error.js";

/** Deletes a file, if it is there. */
export function removeFile(path: string): void {
  try {
    unlinkSync(path);
  } catch (error) {
    if (systemCodeOf(error) !== "ENOENT") throw error;
  }
}
