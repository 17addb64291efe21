import * as z from "zod";
import { MOST_CHARACTERS } from "../quote.js";
import { type Input, performed, type ToolContext, toolOf } from "../tool.js";

const inCallersFolder = async (options: Input, { caller }: ToolContext) => ({
  ...options,
  cwd: await caller.directory(),
});
const hint = (_: unknown, found: number) =>
  found > 0 ? "Trace a #id with graph_neighbors, or open a ref with context." : undefined;

/** The graph's tools keep the names and arguments of the server that they replace. */
const graph = {
  renamed: { claude_mem: "claudeMem", max_sessions: "maxSessions", max_results: "maxResults" },
  input: { claude_mem: z.boolean().optional().describe("Read claude-mem's database instead") },
  hint,
};

const fix = toolOf("fix", {
  name: "fix",
  title: "Find how an error was fixed",
  description:
    "When a command fails, give its error. Returns earlier failures with the same error, what was changed next, the run that then passed, and whether git shows that the change was kept or reverted.",
  operand: ["error", z.string().describe("The error's line, or the whole output")],
  without: ["since", "before", "now"],
  most: 20,
  hint: (_, found) =>
    found > 0 ? "Open a ref with the context tool." : "The search tool finds looser matches.",
});

const maneuvers = toolOf("maneuvers", {
  name: "maneuvers",
  title: "Recall how a project is deployed",
  description:
    "The commands with which a project was last deployed, released, migrated or merged, each with its directory, and the projects that are worked on with it.",
  operand: ["project", z.string().optional().describe("Default: your own; with signal, every project")],
  without: ["cwd", "limit"],
  prepare: inCallersFolder,
  async answer(perform, { project, signal }, call) {
    const answer = await perform();
    if (signal !== undefined) return answer;
    const related = await performed(call, "related", [project], await inCallersFolder({}, call));
    return related.count > 0 ? { ...answer, text: `${answer.text}\n${related.text}` } : answer;
  },
});

const why = toolOf("why", {
  name: "why",
  title: "Explain a change",
  description:
    "Why a file, line or commit is as it is: the sessions that made the change, the prompt behind it, what came before and after, and whether it held. Use it before undoing code that looks odd.",
  operand: ["target", z.string().describe("A path, path:line, a commit's hash or a ref")],
  without: ["cwd", "format"],
  most: 20,
  prepare: inCallersFolder,
  hint,
});

const graphSearch = toolOf("graphSearch", {
  ...graph,
  name: "graph_search",
  title: "Find decisions and changes",
  description:
    "Find past decisions, findings and changes in all projects. Decisions that were later replaced are marked, and come last.",
  operand: [
    "task_description",
    z.string().optional().describe("Words to look for. Without them, the newest"),
  ],
  without: ["limit", "since", "now", "format"],
  most: 1000,
  input: {
    ...graph.input,
    since_days: z.number().positive().optional().describe("Only this many days back. Default: all time"),
  },
  prepare: async ({ since_days: days, ...options }) => ({
    ...options,
    since: days && Date.now() - Number(days) * 86_400_000,
  }),
});

const graphNeighbors = toolOf("graphNeighbors", {
  ...graph,
  name: "graph_neighbors",
  title: "Trace an observation",
  description: "What led to an observation and what came of it, with the evidence for each link.",
  operand: [
    "observation_id",
    z
      .union([z.string(), z.int()])
      .transform(String)
      .describe("An observation's id, a ref, a commit or a path"),
  ],
  without: ["project", "cwd", "format"],
  most: 100,
  prepare: inCallersFolder,
});

const graphTimeline = toolOf("graphTimeline", {
  ...graph,
  name: "graph_timeline",
  title: "List a project's work",
  description: "A project's latest sessions, oldest first, with what each found, decided and changed.",
  operand: ["project", z.string().describe("A project's name or alias")],
  without: ["now", "maxSessions", "format"],
  async answer(perform) {
    // A long reply is cut at its end, where the newest sessions are.
    for (let maxSessions = 20; ; maxSessions = Math.floor(maxSessions / 2)) {
      const answer = await perform({ maxSessions });
      if (answer.text.length <= MOST_CHARACTERS || maxSessions === 1) return answer;
    }
  },
});

const graphFile = toolOf("graphFile", {
  ...graph,
  name: "graph_file_history",
  title: "List a file's history",
  description: "The observations that read or changed a file, by project.",
  operand: ["file_path", z.string().describe("Absolute, or as the project names it")],
  without: ["limit", "project", "cwd", "format"],
  prepare: inCallersFolder,
});

const graphPlaybook = toolOf("graphPlaybook", {
  ...graph,
  name: "graph_playbook_lineage",
  title: "List a playbook's runs",
  description: "The runs of a playbook, with the files that each changed.",
  operand: ["playbook_id", z.string().describe("The playbook_id that its events carry")],
  without: ["format"],
});

const graphRebuild = toolOf("graphRebuild", {
  ...graph,
  name: "graph_rebuild",
  title: "Rebuild the graph",
  description: "Build the causal graph anew. Rarely needed: it keeps itself up to date.",
  hint: undefined,
});

export const explainTools = [
  fix,
  maneuvers,
  why,
  graphSearch,
  graphNeighbors,
  graphTimeline,
  graphFile,
  graphPlaybook,
  graphRebuild,
];
