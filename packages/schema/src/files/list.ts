import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/** Whether a path leads to a file, through links too. */
export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** The paths in a folder, in order. One that is missing or closed has none. */
export function pathsIn(folder: string, ending = ""): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => name.endsWith(ending))
      .sort()
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}
