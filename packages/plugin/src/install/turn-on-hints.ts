import { join } from "node:path";
import { HINT_KINDS } from "@backtrail/activity/hints";
import { BacktrailError } from "@backtrail/schema";
import { decodeText, linkTarget, readIfThere, writeAtomic } from "@backtrail/schema/files";
import { dataDirectory, type Env } from "@backtrail/schema/log";

const SETTING = `"recall": { ${HINT_KINDS.map((kind) => `"${kind}": true`).join(", ")} }`;
const STRING_OR_BRACE = /"(?:[^"\\]|\\.)*"|[{}]/g;

/** Enables every kind of hint in config.json, which must be valid or absent. The rest of its text stays as it is. */
export function turnOnHints(env: Env): void {
  const file = linkTarget(join(dataDirectory(env), "config.json"));
  try {
    const bytes = readIfThere(file);
    writeAtomic(file, withHints(bytes ? decodeText(bytes) : "{}"));
  } catch (cause) {
    const message = `${file} cannot be written (${(cause as Error).message}). Put ${SETTING} into it yourself, and install again.`;
    throw new BacktrailError("write_failed", message, { cause });
  }
}

function withHints(json: string): string {
  let depth = 0;
  for (const { 0: token, index } of json.matchAll(STRING_OR_BRACE)) {
    if (token.length === 1) depth += token === "{" ? 1 : -1;
    else if (depth === 1 && JSON.parse(token) === "recall") {
      // The section holds only booleans, so its first closing brace ends it.
      const [section] = /^\s*:[^}]*\}/.exec(json.slice(index + token.length)) ?? [];
      if (section) return json.slice(0, index) + SETTING + json.slice(index + token.length + section.length);
    }
  }
  const members = json.slice(0, json.lastIndexOf("}")).trimEnd();
  if (members.endsWith("{")) return `{\n  ${SETTING}\n}\n`;
  const spacing = /\{(\s*)/.exec(members)?.[1] || " ";
  return `${members},${spacing}${SETTING}${json.slice(members.length)}`;
}
