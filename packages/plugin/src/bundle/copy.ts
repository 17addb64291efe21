import { copyFileSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

/** Copies a file or a folder. On Windows, `cpSync` of Node 22 to 24 crashes on a path that is not ASCII. */
export function copyTree(from: string, to: string, isWanted: (path: string) => boolean = () => true): void {
  if (!isWanted(from)) return;
  if (statSync(from).isDirectory()) {
    for (const name of readdirSync(from)) copyTree(join(from, name), join(to, name), isWanted);
    return;
  }
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, to);
}
