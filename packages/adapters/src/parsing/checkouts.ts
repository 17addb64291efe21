import { relative, resolve } from "node:path";
import { realPathOf } from "@backtrail/schema/files";
import { findRepository } from "@backtrail/schema/log";

/** The checkouts on this disk that hold these paths, in order. They tell where a chat without a folder worked. */
export function checkoutsOf(paths: readonly string[]): string[] {
  const checkouts = [...new Set(paths)].flatMap((path) => {
    const real = findRepository(path)?.checkout;
    if (!real) return [];
    // A chat that reached its files through a link names them all so, and they must lie below its folder.
    const named = resolve(path, relative(realPathOf(path), real));
    return realPathOf(named) === real ? named : real;
  });
  return [...new Set(checkouts)];
}
