import { join } from "node:path";
import { HINT_KINDS } from "@backtrail/activity/hints";
import { BacktrailError } from "@backtrail/schema";
import { decodeText, linkTarget, readIfThere, writeAtomic } from "@backtrail/schema/files";
import { dataDirectory, type Env } from "@backtrail/schema/log";
import { setMember } from "./edit-json.js";

const ALL_ON = Object.fromEntries(HINT_KINDS.map((kind) => [kind, true]));

/** Enables every kind of hint in config.json, which must be valid or absent. The rest of its text stays as it is. */
export async function turnOnHints(env: Env): Promise<void> {
  const file = linkTarget(join(dataDirectory(env), "config.json"));
  try {
    const bytes = readIfThere(file);
    writeAtomic(file, (await setMember(bytes ? decodeText(bytes) : "", ["recall"], ALL_ON)).text);
  } catch (cause) {
    const message = `${file} cannot be written (${(cause as Error).message}). Put "recall": ${JSON.stringify(ALL_ON)} into it yourself, and install again.`;
    throw new BacktrailError("write_failed", message, { cause });
  }
}
