import {
  graphFileText,
  graphNeighborsText,
  graphPlaybookText,
  graphRebuildText,
  graphSearchText,
  graphTimelineText,
  type Passage,
  whyText,
} from "@backtrail/memory/internal/text";
import * as z from "zod";
import { MOST_CHARACTERS } from "../quote.js";
import { type Answer, defineTool } from "../tool.js";
import { FILTERS, limit } from "./arguments.js";

const claude_mem = z.boolean().optional().describe("Read claude-mem's database instead");
const TRACE = "Trace a #id with graph_neighbors, or open a ref with context.";

function answer({ heading, body }: Passage, count: number, { warnings }: { warnings: string[] }): Answer {
  return { text: [heading, ...warnings, ...body].join("\n"), count, hint: count > 0 ? TRACE : undefined };
}

const countIn = (groups: readonly { observations: readonly unknown[] }[]) =>
  groups.reduce((sum, { observations }) => sum + observations.length, 0);

const why = defineTool({
  name: "why",
  title: "Explain a change",
  description:
    "Why a file, line or commit is as it is: the sessions that made the change, the prompt behind it, what came before and after, and whether it held. Use it before undoing code that looks odd.",
  input: {
    target: z.string().describe("A path, path:line, a commit's hash or a ref"),
    project: FILTERS.project,
    limit: limit("The most entries. Default: 5", 20),
  },
  async run({ target, ...options }, { memory, caller, signal }) {
    const found = await memory.why(target, { ...options, cwd: await caller.directory(), signal });
    return answer(whyText(found), found.entries.length, found);
  },
});

const graphSearch = defineTool({
  name: "graph_search",
  title: "Find decisions and changes",
  description:
    "Find past decisions, findings and changes in all projects. Decisions that were later replaced are marked, and come last.",
  input: {
    task_description: z.string().optional().describe("Words to look for. Without them, the newest"),
    project: FILTERS.project,
    max_sessions: limit("From at most this many sessions. Default: 10", 1000),
    since_days: z.number().positive().optional().describe("Only this many days back. Default: all time"),
    claude_mem,
  },
  async run({ task_description, project, max_sessions, since_days, claude_mem }, { memory, signal }) {
    const since = since_days && Date.now() - since_days * 86_400_000;
    const found = await memory.graphSearch(task_description, {
      project,
      maxSessions: max_sessions,
      since,
      claudeMem: claude_mem,
      signal,
    });
    return answer(graphSearchText(found), countIn(found.projects), found);
  },
});

const graphNeighbors = defineTool({
  name: "graph_neighbors",
  title: "Trace an observation",
  description: "What led to an observation and what came of it, with the evidence for each link.",
  input: {
    observation_id: z.union([z.string(), z.int()]).describe("An observation's id, a ref, a commit or a path"),
    max_results: limit("Default: 20", 100),
    claude_mem,
  },
  async run({ observation_id, max_results, claude_mem }, { memory, caller, signal }) {
    const options = { maxResults: max_results, claudeMem: claude_mem, cwd: await caller.directory(), signal };
    const found = await memory.graphNeighbors(`${observation_id}`, options);
    return answer(graphNeighborsText(found), Math.max(found.nodes.length - 1, 0), found);
  },
});

const graphTimeline = defineTool({
  name: "graph_timeline",
  title: "List a project's work",
  description: "A project's latest sessions, oldest first, with what each found, decided and changed.",
  input: { project: z.string().describe("A project's name or alias"), since: FILTERS.since, claude_mem },
  async run({ project, since, claude_mem }, { memory, signal }) {
    // A long reply is cut at its end, where the newest sessions are.
    for (let maxSessions = 20; ; maxSessions = Math.floor(maxSessions / 2)) {
      const found = await memory.graphTimeline(project, {
        since,
        maxSessions,
        claudeMem: claude_mem,
        signal,
      });
      const reply = answer(graphTimelineText(found), found.sessions.length, found);
      if (reply.text.length <= MOST_CHARACTERS || maxSessions === 1) return reply;
    }
  },
});

const graphFileHistory = defineTool({
  name: "graph_file_history",
  title: "List a file's history",
  description: "The observations that read or changed a file, by project.",
  input: { file_path: z.string().describe("Absolute, or as the project names it"), claude_mem },
  async run({ file_path, claude_mem }, { memory, caller, signal }) {
    const found = await memory.graphFile(file_path, {
      claudeMem: claude_mem,
      cwd: await caller.directory(),
      signal,
    });
    return answer(graphFileText(found), countIn(found.projects), found);
  },
});

const graphPlaybookLineage = defineTool({
  name: "graph_playbook_lineage",
  title: "List a playbook's runs",
  description: "The runs of a playbook, with the files that each changed.",
  input: { playbook_id: z.string().describe("The playbook_id that its events carry"), claude_mem },
  async run({ playbook_id, claude_mem }, { memory, signal }) {
    const found = await memory.graphPlaybook(playbook_id, { claudeMem: claude_mem, signal });
    return answer(graphPlaybookText(found), countIn(found.runs), found);
  },
});

const graphRebuild = defineTool({
  name: "graph_rebuild",
  title: "Rebuild the graph",
  description: "Build the causal graph anew. Rarely needed: it keeps itself up to date.",
  input: { claude_mem },
  async run({ claude_mem }, { memory, signal }) {
    const built = await memory.graphRebuild({ claudeMem: claude_mem, signal });
    return { text: [graphRebuildText(built), ...built.warnings].join("\n"), count: built.nodes };
  },
});

/** `why`, and the six tools of the causal graph. */
export const graphTools = [
  why,
  graphSearch,
  graphNeighbors,
  graphTimeline,
  graphFileHistory,
  graphPlaybookLineage,
  graphRebuild,
];
