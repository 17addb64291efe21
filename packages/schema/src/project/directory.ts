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
