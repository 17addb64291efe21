import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isInUse, moveFile, removeTree } from "@backtrail/schema/files";

/**
 * Puts `fresh` in the place of `target`, and what was there into `old`. A failure puts everything back.
 *
 * Windows cannot rename a folder while a program runs in it or has a file of it open, as an MCP server does. Such a
 * folder stays, and its entries are swapped one by one.
 */
export function swapFolder(target: string, fresh: string, old: string): void {
  const moves: [from: string, to: string][] = [];

  function swap(name: string): void {
    const [present, next, aside] = [join(target, name), join(fresh, name), join(old, name)];
    const stats = statSync(present, { throwIfNoEntry: false });
    if (stats?.isFile() && existsSync(next) && readFileSync(present).equals(readFileSync(next))) return;
    if (stats) {
      try {
        mkdirSync(dirname(aside), { recursive: true });
        (stats.isFile() ? moveFile : renameSync)(present, aside);
        moves.push([present, aside]);
      } catch (error) {
        if (stats.isFile() || !isInUse(error)) throw error;
        const entries = [present, next].flatMap((folder) => (existsSync(folder) ? readdirSync(folder) : []));
        for (const entry of new Set(entries)) swap(join(name, entry));
        return;
      }
    }
    if (!existsSync(next)) return;
    moveFile(next, present);
    moves.push([next, present]);
  }

  try {
    swap("");
  } catch (error) {
    for (const [from, to] of moves.reverse()) moveFile(to, from);
    removeTree(old);
    throw error;
  }
}
