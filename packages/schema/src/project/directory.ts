import { posix } from "node:path";

/**
 * Gives one spelling to a directory, whichever system wrote it and whichever reads it: forward slashes,
 * an upper-case drive letter, no `.` or `..`, no trailing slash, and Unicode NFC. It reads nothing from disk.
 *
 * @example
 * normalizeDirectory("c:\\Users\\x\\my-app\\"); // "C:/Users/x/my-app"
 */
export function normalizeDirectory(path: string): string {
  if (path === "") return "";
  const composed = path.normalize("NFC");
  // In a POSIX path a backslash is an ordinary character.
  const slashed = (composed.startsWith("/") ? composed : composed.replaceAll("\\", "/"))
    .replace(/^\/\/\?\/UNC\//i, "//")
    .replace(/^\/\/\?\//, "");
  const drive = /^[A-Za-z]:(?=\/|$)/.exec(slashed)?.[0].toUpperCase() ?? "";
  const share = /^\/\/[^/]/.test(slashed) ? "/" : "";
  const rest = posix.normalize(slashed.slice(drive.length) || "/");
  return drive + share + (rest === "/" ? rest : rest.replace(/\/$/, ""));
}

/** How WSL, Cygwin and Git Bash name a drive of Windows. */
const MOUNTED_DRIVE = /^(?:\/mnt|\/cygdrive)?\/([a-z])(?=\/|$)/i;
/** How Windows names the files of a WSL distribution. */
const WSL_SHARE = /^\/\/wsl(?:\$|\.localhost)\/[^/]+(?=\/)/i;

/**
 * What two names of one directory have in common, even when one is Windows' and the other WSL's. Only for comparing:
 * it may name nothing on this system.
 *
 * @example
 * directoryKey("/mnt/c/Users/x/App") === directoryKey("C:\\users\\x\\app"); // true
 */
export function directoryKey(path: string): string {
  const named = normalizeDirectory(path).replace(WSL_SHARE, "").replace(MOUNTED_DRIVE, "$1:");
  // Windows ignores case, on drives and on shares.
  return /^(?:[a-z]:|\/\/)/i.test(named) ? named.toLowerCase().replace(/^(.:)\/$/, "$1") : named;
}
