import { BacktrailError } from "@backtrail/memory";
import * as z from "zod";
import { defineTool } from "../tool.js";

export const focus = defineTool({
  name: "focus",
  title: "Where work stopped",
  description:
    "Where work on a project stopped: its branch, last commits, research, open threads and open investigations, in about 400 tokens. Use it to pick up earlier work.",
  input: {
    project: z.string().optional().describe("A project's name or alias. Default: the one that you work in"),
    cwd: z.string().optional().describe("An absolute folder of the project, in place of its name"),
    before: z.string().optional().describe("As things stood before this time"),
  },
  async run({ project, before, ...given }, { memory, caller }) {
    const cwd = given.cwd ?? (project ? undefined : await caller.directory());
    if (!project && cwd === undefined) {
      throw new BacktrailError("invalid_argument", "Your folder is not known yet. Give project or cwd.");
    }
    const { text, stopped, commits, research, openThreads, openInvestigations } = await memory.focus(
      project,
      {
        cwd,
        before,
      },
    );
    return { text, count: [stopped ?? [], commits, research, openThreads, openInvestigations].flat().length };
  },
});
