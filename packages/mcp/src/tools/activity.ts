import { fixPassage, maneuversPassage, relatedPassage } from "@backtrail/memory/internal/text";
import * as z from "zod";
import { defineTool } from "../tool.js";
import { FILTERS, limit } from "./arguments.js";

export const fix = defineTool({
  name: "fix",
  title: "Find how an error was fixed",
  description:
    "When a command fails, give its error. Returns earlier failures with the same error, what was changed next, the run that then passed, and whether git shows that the change was kept or reverted.",
  input: {
    error: z.string().describe("The error's line, or the whole output"),
    project: FILTERS.project,
    limit: limit("The most failures. Default: 3", 20),
  },
  async run({ error, ...options }, { memory, signal }) {
    const found = await memory.fix(error, { ...options, signal });
    const { heading, body } = fixPassage(found);
    return {
      text: [heading, ...body].join("\n"),
      count: found.fixes.length,
      hint:
        found.fixes.length > 0
          ? "Open a ref with the context tool."
          : "The search tool finds looser matches.",
    };
  },
});

export const maneuvers = defineTool({
  name: "maneuvers",
  title: "Recall how a project is deployed",
  description:
    "The commands with which a project was last deployed, released, migrated or merged, each with its directory, and the projects that are worked on with it.",
  input: {
    signal: z
      .string()
      .optional()
      .describe("Such as deploy, docker, kubernetes, terraform, publish or migration"),
    project: z.string().optional().describe("Default: your own; with signal, every project"),
  },
  async run({ signal, project }, { memory, caller }) {
    const cwd = await caller.directory();
    const found = await memory.maneuvers(project, { signal, cwd });
    const related = signal === undefined ? await memory.related(project, { cwd }) : null;
    const passages = [maneuversPassage(found), ...(related?.related.length ? [relatedPassage(related)] : [])];
    return {
      text: passages.map(({ heading, body }) => [heading, ...body].join("\n")).join("\n\n"),
      count: found.signals.length,
    };
  },
});
