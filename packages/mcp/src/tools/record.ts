import type { BacktrailError } from "@backtrail/memory";
import { OPERATIONS } from "@backtrail/memory/operations";
import { formatRef } from "@backtrail/schema";
import { type Option, text, usageError } from "@backtrail/schema/options";
import * as z from "zod";
import { argumentOf, manyTexts } from "../input-schema.js";
import { performed, type Tool } from "../tool.js";

/** The arguments that each type takes, beside those that all do. */
const FIELDS = {
  note: ["summary"],
  decision: ["summary", "rationale", "id"],
  rule: ["summary", "rationale", "id"],
  strike: ["id"],
  wrapup: ["summary", "decisions", "openThreads", "insight"],
  investigation: ["symptom", "cause", "mechanism", "disproof", "layer", "files"],
  outcome: ["id", "outcome", "evidence"],
};
const RENAMED: Partial<Record<string, string>> = {
  decisions: "decision",
  openThreads: "unresolved",
  files: "file",
  id: "resolve",
};
const OPTIONS: Readonly<Record<string, Option>> = {
  ...OPERATIONS.wrapup.options,
  ...OPERATIONS.investigate.options,
  summary: text("text", "What a later reader should know"),
  rationale: text("text", "Why"),
  resolve: text("id", "What it replaces, strikes or closes"),
  symptom: text("text", "What was observed"),
};

/** The help of an argument starts with the types that take it. */
function argumentFor(name: string): [string, z.ZodType] {
  const option = OPTIONS[RENAMED[name] ?? name] as Option;
  const types = Object.entries(FIELDS).flatMap(([type, names]) => (names.includes(name) ? type : []));
  const help = types.length > 0 ? `${types.join(", ")}: ${option.help}` : option.help;
  return [
    name,
    option.kind === "list" ? manyTexts.optional().describe(help) : argumentOf({ ...option, help }),
  ];
}

export const record: Tool = {
  name: "record",
  description:
    "Save for later sessions. note, decision, rule: summary. strike: id. wrapup: summary, decisions, openThreads, insight. investigation: symptom (alone, finds similar ones), cause, mechanism, disproof. outcome: id, outcome, evidence.",
  writes: true,
  input: {
    type: z.enum(Object.keys(FIELDS)),
    ...Object.fromEntries(
      [...new Set(Object.values(FIELDS).flat()), "session", "cwd", "playbookId"].map(argumentFor),
    ),
  },
  async run({ type, session, cwd: givenCwd, playbookId, ...given }, call) {
    const fields = FIELDS[type as keyof typeof FIELDS];
    const strays = Object.keys(given).filter((name) => !fields.includes(name));
    if (strays.length > 0)
      throw refusal(`The type ${type} takes ${fields.join(", ")}, and not ${strays.join(", ")}.`);
    const cwd = givenCwd ?? (await call.caller.directory());
    if (cwd === undefined && type !== "outcome" && type !== "strike")
      throw refusal("Your folder is not known yet. Give cwd.");
    const { symptom, ...named } = given;
    const renamed = Object.entries(named).map(([name, value]) => [RENAMED[name] ?? name, value]);
    const options = { ...Object.fromEntries(renamed), session, cwd, playbookId };

    if (["note", "decision", "rule", "strike"].includes(String(type))) {
      const { resolve: id, ...said } = options;
      if (!(type === "strike" ? id : said.summary)?.trim())
        throw refusal(`A ${type} needs ${type === "strike" ? "an id" : "a summary"}.`);
      const more = type === "strike" ? { strike: id } : type !== "note" && { type, replaces: id };
      const [event] = (await call.memory.log({ ...said, ...more })).events;
      if (!event) throw refusal("config.json excludes this project, or it has been forgotten.");
      return {
        text: `Recorded the ${type}: ${formatRef({ type: "event", eventId: event.event_id })}`,
        count: 1,
      };
    }
    if (type === "wrapup") return performed(call, "wrapup", [], options);
    if (type === "outcome" && !(given.id && given.outcome))
      throw refusal("An outcome needs both id and outcome.");
    return performed(call, "investigate", [symptom], options);
  },
};

function refusal(reason: string): BacktrailError {
  return usageError(`${reason} Nothing was recorded.`);
}
