import { createHash } from "node:crypto";
import { placeKey } from "@backtrail/schema";
import type { TurnDigest } from "../digests/model.js";

/** Ten characters that depend on the arguments alone. Users keep these ids, so it never changes. */
export function stableId(...parts: string[]): string {
  const bits = createHash("sha256").update(parts.join("\n")).digest().readUIntBE(0, 6);
  // The letter keeps it from reading as a commit's hash, or as one of claude-mem's numbers.
  return `o${(bits % 36 ** 9).toString(36).padStart(9, "0")}`;
}

export function turnId(turn: TurnDigest): string {
  return stableId("turn", placeKey(turn));
}

/** A transcript and a log may give one hash at different lengths. So only seven digits count, with the subject against collisions. */
export function commitId(sha: string, subject: string): string {
  return stableId("commit", sha.slice(0, 7), subject.trim().slice(0, 30));
}
