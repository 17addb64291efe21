import { readFileSync } from "node:fs";
import { join } from "node:path";
import { RULES_VERSION } from "@backtrail/redact";
import { writeAtomic } from "@backtrail/schema/files";
import type { FolderSettings } from "../folder/data-folder.js";

const RETRY_MS = 86_400_000;

/** Which built-in redaction rules all stored data has passed, or when the attempt to apply them failed. */
type Applied = { rules?: number; failedAt?: number };

const pathOf = ({ paths }: FolderSettings) => join(paths.state, "redaction.json");

/**
 * Whether what is stored has yet to pass the built-in redaction rules of this release.
 *
 * @param isAsked - The user waits for a full look, so a recent failure is no reason to put it off.
 */
export function areRulesDue(settings: FolderSettings, isAsked: boolean): boolean {
  try {
    const { rules = 0, failedAt = 0 }: Applied = JSON.parse(readFileSync(pathOf(settings), "utf8"));
    return !(rules >= RULES_VERSION) && (isAsked || Math.abs(Date.now() - failedAt) > RETRY_MS);
  } catch {
    // If the note cannot be read, the rules are applied to everything again.
    return true;
  }
}

/** The caller holds the writer's lock. */
export function noteRules(settings: FolderSettings, outcome: "started" | "applied" | "failed"): void {
  const applied: Applied = {
    started: {},
    applied: { rules: RULES_VERSION },
    failed: { failedAt: Date.now() },
  }[outcome];
  writeAtomic(pathOf(settings), `${JSON.stringify(applied)}\n`);
}
