import { chmodSync, mkdirSync, statSync } from "node:fs";
import { BacktrailError, messageOf } from "../error.js";
import { isRecord } from "../record.js";

/** The mode of every file in the data folder. */
export const PRIVATE_FILE = 0o600;
const PRIVATE_FOLDER = 0o700;
const STICKY = 0o1000;

/** Whether a file system error says that there is no such file. */
export function isMissing(error: unknown): boolean {
  return isRecord(error) && (error.code === "ENOENT" || error.code === "ENOTDIR" || error.code === "ELOOP");
}

/** Makes a folder, or closes one that the user made. A shared one such as `/tmp` keeps its mode. */
export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
  const { mode, uid } = statSync(path);
  if (mode & 0o077 && !(mode & STICKY) && uid === process.getuid?.()) chmodSync(path, PRIVATE_FOLDER);
}

/** The error for a failed write to the data folder. Its `cause` is the system's own. */
export function unwritable(path: string, cause: unknown): BacktrailError {
  return new BacktrailError(
    "write_failed",
    `Cannot write ${path} (${messageOf(cause)}). Check its permissions and the free space, or set BACKTRAIL_HOME to another folder.`,
    { cause },
  );
}
