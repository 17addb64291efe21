import { createRedactor } from "@backtrail/redact";
import damerauLevenshtein from "damerau-levenshtein";
import { BacktrailError, messageOf } from "../error.js";
import { isRecord } from "../record.js";
import { faultOfGlob } from "./paths.js";
import { type ConfigFile, SETTINGS, type Setting } from "./settings.js";

/**
 * A key that looks like a misspelling of one of these is refused. Do not extend the list: a file that was valid must
 * stay valid.
 */
const GUARDED_KEYS = ["version", "sources", "exclude", "aliases", "redaction", "archive", "embedder"];
/** Such keys are how people write comments in JSON. */
const COMMENT = /^(?:\/\/|#|[_$]*comment)/i;

/** Parses and validates the text of a config file. Errors name `file`, the key and the cause. */
export function checkConfig(text: string, file: string): ConfigFile {
  const invalid = (problem: string, cause?: unknown) =>
    new BacktrailError("invalid_config", `${file} is invalid: ${problem}. Correct the file and try again.`, {
      cause,
    });

  // A misread accent would make an exclusion match nothing.
  if (text.includes("\uFFFD")) throw invalid("it is not saved as UTF-8");
  let value: unknown;
  try {
    value = JSON.parse(text);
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
  const repeated = repeatedKey(text);
  if (repeated) throw invalid(`${repeated} stands twice, and only the last would count. Join the two`);
  for (const key of Object.keys(value)) {
    const meant = intendedKey(key);
    if (meant) throw invalid(`${JSON.stringify(key)} is no setting, but looks like "${meant}"`);
  }

  const problems = problemsOf(value);
  if (problems.length > 0) throw invalid(problems.join("; "));
  const config: ConfigFile = value;
  for (const key of ["directories", "projects"] as const) {
    for (const glob of config.exclude?.[key] ?? []) {
      const fault = faultOfGlob(glob, key === "projects");
      if (fault) throw invalid(`${JSON.stringify(glob)} in "exclude.${key}" ${fault}`);
    }
  }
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

/** What is wrong with the known keys of a parsed config file. */
export function problemsOf(config: Record<string, unknown>): string[] {
  return Object.entries(SETTINGS).flatMap(([key, setting]) =>
    key in config ? problemsIn(config[key], key, setting) : [],
  );
}

function problemsIn(value: unknown, key: string, setting: Setting): string[] {
  const must = (holds: boolean, what: string) => (holds ? [] : [`"${key}" must ${what}`]);
  if (value === null && setting.nullable) return [];
  switch (setting.type) {
    case "version":
      return must(value === 1, "be 1");
    case "boolean":
      return must(typeof value === "boolean", "be of type boolean");
    case "positive":
      return Number.isFinite(value)
        ? must(Number(value) > 0, "be above 0")
        : must(false, "be of type number");
    case "count":
      return must(Number.isSafeInteger(value) && Number(value) > 0, "be a whole number above 0");
    case "name":
      return typeof value === "string"
        ? must(value !== "", "not be empty")
        : must(false, "be of type string");
    case "names":
      if (!Array.isArray(value)) return must(false, "be of type array");
      return value.flatMap((each, at) => problemsIn(each, `${key}.${at}`, { type: "name" }));
    case "folders":
      return must(
        problemsIn([value].flat(), key, { type: "names" }).length === 0,
        "be a folder or an array of folders",
      );
  }
  if (!isRecord(value)) return must(false, "be of type object");
  return Object.entries(value).flatMap(([member, each]) => {
    if (setting.type === "record") return problemsIn(each, `${key}.${member}`, setting.values);
    if (setting.type !== "section") return [];
    const known = Object.hasOwn(setting.keys, member) && setting.keys[member];
    if (known) return problemsIn(each, `${key}.${member}`, known);
    return `"${key}.${member}" is no setting ("${key}" takes ${Object.keys(setting.keys).join(" and ")})`;
  });
}

/** The first key that an object in valid JSON has twice, with its line. `JSON.parse` silently keeps the last. */
function repeatedKey(json: string): string | undefined {
  const objects: Set<string>[] = [];
  for (const { 0: token, 1: literal = "", 2: colon, index } of json.matchAll(
    /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g,
  )) {
    if (token === "{") objects.push(new Set());
    else if (token === "}") objects.pop();
    else if (colon) {
      const key: string = JSON.parse(literal);
      if (objects.at(-1)?.has(key) && !COMMENT.test(key))
        return `${literal} on line ${json.slice(0, index).split("\n").length}`;
      objects.at(-1)?.add(key);
    }
  }
  return undefined;
}

/** The setting that an unknown top-level key was plainly meant to be. Ignoring an exclusion leaks data. */
function intendedKey(key: string): string | undefined {
  if (Object.hasOwn(SETTINGS, key)) return undefined;
  const folded = key.toLowerCase().replace(/[^a-z]/g, "");
  for (const section of ["exclude", "redaction", "archive"] as const) {
    const members = Object.keys(SETTINGS[section].keys);
    const misplaced = members.find((member) => folded.replace(section, "") === member.toLowerCase());
    if (misplaced) return `${section}: { ${misplaced} }`;
  }
  if (folded.startsWith("exclu")) return "exclude";
  if (folded.startsWith("redact")) return "redaction";
  return GUARDED_KEYS.find(
    (name) => folded.length <= name.length + 2 && damerauLevenshtein(folded, name).steps <= 2,
  );
}

/** The top-level keys that are no setting, and so have no effect. Comments and `$schema` are not among them. */
export function ignoredKeys(config: object): string[] {
  return Object.keys(config).filter(
    (key) => !Object.hasOwn(SETTINGS, key) && key !== "$schema" && !COMMENT.test(key),
  );
}
