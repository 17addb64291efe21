import { createRedactor } from "@backtrail/redact";
import { BacktrailError, messageOf } from "../error.js";
import { isRecord } from "../record.js";
import type { ConfigFile } from "./schema.js";
import { isSetting, problemsOf } from "./shape.js";

const SECTIONS: Record<string, string[]> = {
  exclude: ["directories", "projects"],
  redaction: ["patterns"],
  archive: ["maxAgeDays"],
};
/** A key near one of these is refused. The list is closed, so that a file that was valid stays valid. */
const GUARDED_KEYS = ["version", "sources", "exclude", "aliases", "redaction", "archive", "embedder"];

/** Parses and validates the text of a config file. Errors name `file`, the key and the cause. */
export function checkConfig(text: string, file: string): ConfigFile {
  const invalid = (problem: string, cause?: unknown) =>
    new BacktrailError("invalid_config", `${file} is invalid: ${problem}. Correct the file and try again.`, {
      cause,
    });

  let value: unknown;
  try {
    value = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    // Older Node releases give no line, and some messages quote several.
    const reason = messageOf(error)
      .replace(/at position (\d+).*/, (_, at) => `on line ${text.slice(0, Number(at)).split("\n").length}`)
      .replace(/\s+/g, " ");
    throw invalid(`it is not JSON (${reason})`, error);
  }
  if (!isRecord(value)) throw invalid("it must hold a JSON object");
  if (typeof value.version === "number" && value.version > 1) {
    throw new BacktrailError(
      "newer_format",
      `${file} has version ${value.version}, and this release reads version 1. Upgrade Backtrail.`,
    );
  }
  for (const key of Object.keys(value)) {
    const meant = intendedKey(key);
    if (meant) throw invalid(`${JSON.stringify(key)} is no setting, but looks like "${meant}"`);
  }

  const problems = problemsOf(value);
  if (problems.length > 0) throw invalid(problems.join("; "));
  const config: ConfigFile = value;
  const { directories = [], projects = [] } = config.exclude ?? {};
  const negated = [...directories, ...projects].find((glob) => glob.startsWith("!"));
  if (negated) throw invalid(`"exclude" takes no negated glob such as ${JSON.stringify(negated)}`);
  const checkPatterns = (key: string, patterns: string[] = []) => {
    try {
      if (patterns.length > 0) createRedactor({ patterns });
    } catch (error) {
      throw invalid(`in "${key}": ${messageOf(error).replace(/\.$/, "")}`, error);
    }
  };
  checkPatterns("redaction.patterns", config.redaction?.patterns);
  for (const [name, pattern] of Object.entries(config.signals ?? {}))
    checkPatterns(`signals.${name}`, [pattern]);
  return config;
}

/** The setting that an unknown top-level key was plainly meant to be. Ignoring an exclusion leaks data. */
function intendedKey(key: string): string | undefined {
  if (isSetting(key)) return undefined;
  const folded = key.toLowerCase().replace(/[^a-z]/g, "");
  for (const [section, members] of Object.entries(SECTIONS)) {
    const misplaced = members.find((member) => folded.replace(section, "") === member.toLowerCase());
    if (misplaced) return `${section}: { ${misplaced} }`;
  }
  if (folded.startsWith("exclu")) return "exclude";
  if (folded.startsWith("redact")) return "redaction";
  return GUARDED_KEYS.find((name) => withinEdits(folded, name, 2));
}

function withinEdits(a: string, b: string, edits: number): boolean {
  if (a === "" || b === "") return a.length + b.length <= edits;
  const [restA, restB] = [a.slice(1), b.slice(1)];
  if (a[0] === b[0]) return withinEdits(restA, restB, edits);
  return (
    edits > 0 &&
    (withinEdits(restA, b, edits - 1) ||
      withinEdits(a, restB, edits - 1) ||
      withinEdits(restA, restB, edits - 1))
  );
}
