import { BacktrailError } from "@backtrail/memory";
import { investigateText, wrapupText } from "@backtrail/memory/internal/text";
import { formatRef } from "@backtrail/schema";
import * as z from "zod";
import { defineTool } from "../tool.js";
import { oneOrMore } from "./arguments.js";

const text = (meaning: string) => z.string().optional().describe(meaning);
const texts = (meaning: string) => oneOrMore(z.string()).optional().describe(meaning);

/** The arguments that each type takes, beside those that all do. */
const FIELDS = {
  note: ["summary"],
  wrapup: ["summary", "decisions", "openThreads", "insight"],
  investigation: ["symptom", "cause", "mechanism", "disproof", "layer", "files"],
  outcome: ["id", "outcome", "evidence"],
};

export const record = defineTool({
  name: "record",
  title: "Record for later sessions",
  description:
    "Save something for later sessions in any client: a note, a wrap-up of this session, a hypothesis about a bug, or its outcome. A wrapup with no summary only shows this session's digest, and an investigation with only a symptom only shows similar diagnoses.",
  writes: true,
  input: {
    type: z.enum(["note", "wrapup", "investigation", "outcome"]),
    summary: text("note, wrapup: what a later reader should know"),
    decisions: texts("wrapup: each choice, with its reason"),
    openThreads: texts("wrapup: what is left to do"),
    insight: text("wrapup: the one thing that was hard to find out"),
    symptom: text("investigation: what was observed"),
    cause: text("investigation: what is wrong"),
    mechanism: text("investigation: how that leads to the symptom"),
    disproof: text("investigation: what result would show it to be false"),
    layer: z.enum(["logic", "state", "boundary", "validation", "build"]).optional().describe("investigation"),
    files: texts("investigation: the files in question"),
    id: text("outcome: the investigation's id"),
    outcome: z.enum(["confirmed", "refuted", "abandoned"]).optional(),
    evidence: text("outcome: what showed it"),
    session: text("The session that it belongs to. Default: yours"),
    cwd: text("The absolute folder of the work. Default: yours"),
    playbookId: text("The playbook that the work follows"),
  },
  async run({ type, session, cwd: givenCwd, playbookId, ...given }, { memory, caller }) {
    const strays = Object.keys(given).filter((name) => !FIELDS[type].includes(name));
    if (strays.length > 0) {
      throw refusal(`The type ${type} takes ${FIELDS[type].join(", ")}, and not ${strays.join(", ")}.`);
    }
    const cwd = givenCwd ?? (await caller.directory());
    if (cwd === undefined && type !== "outcome") throw refusal("Your folder is not known yet. Give cwd.");
    const place = { session, cwd, playbookId };
    const { summary, decisions, openThreads, insight, symptom, files, id, ...findings } = given;

    if (type === "note") {
      if (!summary?.trim()) throw refusal("A note needs a summary.");
      const [event] = (await memory.log({ summary, ...place })).events;
      if (!event) throw refusal("config.json excludes this project, or it has been forgotten.");
      return {
        text: `Recorded the note: ${formatRef({ type: "event", eventId: event.event_id })}`,
        count: 1,
        isOwn: true,
      };
    }
    if (type === "wrapup") {
      const result = await memory.wrapup({
        summary,
        decision: decisions,
        unresolved: openThreads,
        insight,
        ...place,
      });
      return { text: wrapupText(result), count: 1, isOwn: true };
    }
    if (type === "outcome" && !(id && findings.outcome))
      throw refusal("An outcome needs both id and outcome.");
    const result = await memory.investigate(symptom, { ...findings, file: files, resolve: id, ...place });
    return { text: investigateText(result), count: 1, isOwn: true };
  },
});

function refusal(reason: string): BacktrailError {
  return new BacktrailError("invalid_argument", `${reason} Nothing was recorded.`);
}
