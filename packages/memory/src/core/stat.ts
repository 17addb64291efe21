import { type Stats, statSync } from "node:fs";

/** Null when nothing is there, or when it cannot be told. */
export function statOf(path: string): Stats | null {
  try {
    return statSync(path, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}
