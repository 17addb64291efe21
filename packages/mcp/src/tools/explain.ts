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
  description: "When a command fails, give its error: finds how it was fixed before, and whether that held.",
  operand: [
    "error",
    z.string().optional().describe("A line or the whole output. Omit for recurring failures"),
  ],
  without: ["since", "before", "now"],
  most: 20,
  hint: (_, found) =>
    found > 0 ? "Open a ref with the context tool." : "The search tool finds looser matches.",
});

const maneuvers = toolOf("maneuvers", {
  name: "maneuvers",
  description: "Commands that last tested, built, ran or deployed a project.",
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
  description: "Why a path, path:line or commit is as it is. Use it before undoing odd code.",
  operand: ["target", z.string().describe("path, path:line[-line], commit, #PR or ref")],
  without: ["cwd", "format"],
  most: 20,
  prepare: inCallersFolder,
  hint,
});

const graphSearch = toolOf("graphSearch", {
  ...graph,
  name: "graph_search",
  description: "Find observations: decisions, findings, changes.",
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
  description: "What led to an observation, and what came of it.",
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
  description: "A project's observations by session.",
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
  description: "A file's observations.",
  operand: ["file_path", z.string().describe("Absolute, or as the project names it")],
  without: ["limit", "project", "cwd", "format"],
  prepare: inCallersFolder,
});

const graphPlaybook = toolOf("graphPlaybook", {
  ...graph,
  name: "graph_playbook_lineage",
  description: "A playbook's runs.",
  operand: ["playbook_id", z.string().describe("The playbook_id that its events carry")],
  without: ["format"],
});

const graphRebuild = toolOf("graphRebuild", {
  ...graph,
  name: "graph_rebuild",
  description: "Rarely needed.",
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
