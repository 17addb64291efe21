import { mkdirSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { removeTree } from "@backtrail/schema/files";

/** A path from the top of the checkout. It counts from the built file, in packages/bench/dist. */
export function inCheckout(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}

/** A path that was given as a flag. npm runs scripts from the top of the checkout, wherever the command was typed. */
export function typedPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? "", path);
}

/** Runs a task in the folder `keep`, or else in a temporary folder that is removed afterwards. */
export async function withFolder<Result>(
  keep: string | undefined,
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  if (keep !== undefined) {
    const folder = typedPath(keep);
    mkdirSync(folder, { recursive: true });
    return use(folder);
  }
  const folder = mkdtempSync(join(tmpdir(), "backtrail-bench-"));
  const remove = () => removeTree(folder);
  process.once("exit", remove);
  try {
    return await use(folder);
  } finally {
    process.off("exit", remove);
    remove();
  }
}
