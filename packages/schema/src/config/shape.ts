// `configSchema` by hand: every hook reads config.json, and zod would take a third of its time.
// A test holds the two together.
import { isRecord } from "../record.js";

/** Says what is wrong with the value of a key. */
type Rule = (value: unknown, key: string) => string[];

const must = (key: string, what: string) => [`"${key}" must ${what}`];

const flag: Rule = (value, key) => (typeof value === "boolean" ? [] : must(key, "be of type boolean"));
const object: Rule = (value, key) => (isRecord(value) ? [] : must(key, "be of type object"));

const name: Rule = (value, key) => {
  if (typeof value !== "string") return must(key, "be of type string");
  return value === "" ? must(key, "not be empty") : [];
};

const names: Rule = (value, key) =>
  Array.isArray(value)
    ? value.flatMap((each, at) => name(each, `${key}.${at}`))
    : must(key, "be of type array");

const folders: Rule = (value, key) =>
  names([value].flat(), key).length > 0 ? must(key, "be a folder or an array of folders") : [];

const positive: Rule = (value, key) => {
  if (!Number.isFinite(value)) return must(key, "be of type number");
  return Number(value) > 0 ? [] : must(key, "be above 0");
};

const count: Rule = (value, key) =>
  Number.isSafeInteger(value) ? positive(value, key) : must(key, "be a whole number");

function orNull(rule: Rule): Rule {
  return (value, key) => (value === null ? [] : rule(value, key));
}

function recordOf(ruleFor: (member: string) => Rule): Rule {
  return (value, key) =>
    isRecord(value)
      ? Object.entries(value).flatMap(([member, each]) => ruleFor(member)(each, `${key}.${member}`))
      : object(value, key);
}

function section(members: Record<string, Rule>): Rule {
  const stranger: Rule = (_, key) => [
    `"${key}" is no setting ("${key.split(".", 1)}" takes ${Object.keys(members).join(" and ")})`,
  ];
  return recordOf((member) => (Object.hasOwn(members, member) && members[member]) || stranger);
}

const SETTINGS: Readonly<Record<string, Rule>> = {
  version: (value, key) => (value === 1 ? [] : must(key, "be 1")),
  sources: recordOf(() => folders),
  adapters: names,
  exclude: section({ directories: names, projects: names }),
  aliases: recordOf(() => names),
  redaction: section({ patterns: names }),
  archive: section({ maxAgeDays: orNull(positive) }),
  events: section({ commands: flag }),
  sessionStart: section({
    recent: flag,
    recentItems: count,
    recentHours: positive,
    focus: flag,
    instructions: flag,
  }),
  signals: recordOf(() => name),
  wiki: object,
  embedder: orNull(object),
};

/** Whether this release knows a top-level key. */
export function isSetting(key: string): boolean {
  return Object.hasOwn(SETTINGS, key);
}

/** What is wrong with the known keys of a parsed config file. */
export function problemsOf(config: Record<string, unknown>): string[] {
  return Object.entries(SETTINGS).flatMap(([key, rule]) => (key in config ? rule(config[key], key) : []));
}
