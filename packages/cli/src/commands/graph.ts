import type { Memory, TaskOptions } from "@backtrail/memory";
import {
  type Emphasis,
  graphFileText,
  graphNeighborsText,
  graphPlaybookText,
  graphRebuildText,
  graphSearchText,
  graphTimelineText,
  importText,
  type Passage,
  whyText,
} from "@backtrail/memory/internal/text";
import type { Command, Flag, MemoryCommand } from "../args/command.js";
import { recalled } from "../text/recall.js";
import { FILTER_FLAGS } from "./filters.js";

const { project, since } = FILTER_FLAGS as Record<"project" | "since", Flag>;
const cwd: Flag = { value: "dir", help: "What a relative path starts from. Default: here" };
const format: Flag = { value: "name", help: "text, dot or mermaid" };
const CLAUDE_MEM = {
  "claude-mem": {
    value: "path",
    isValueOptional: true,
    help: "Read claude-mem's database in place of your history",
  },
};
const most = (help: string): Flag => ({ value: "n", type: "number", help });

/** A command that answers with a passage, or with the diagram that `--format` asks for. */
function query<Result extends { diagram?: string; warnings: string[] }>(
  usage: Omit<MemoryCommand, "effect" | "run">,
  ask: (memory: Memory, operand: string, options: TaskOptions) => Promise<Result>,
  write: (result: Result, style: Emphasis) => Passage,
): Command {
  return {
    ...usage,
    effect: "reads",
    flags: { ...usage.flags, format },
    async run(memory, operand, options) {
      const value = await ask(memory, operand, options);
      return {
        value,
        warnings: value.warnings,
        text(display) {
          const { heading, body, next } = write(value, display.style);
          return value.diagram ?? recalled(display, heading, body, next);
        },
      };
    },
  };
}

const why = query(
  {
    name: "why",
    operand: "<file[:line] | commit | ref>",
    summary: "Show who made a change, what was asked, and whether it held",
    flags: { project, cwd, limit: most("The most entries (default 5)") },
    examples: [
      "why src/cart/total.ts",
      "why src/cart/total.ts:12",
      "why HEAD~2",
      "why billing/retry.py --demo",
    ],
  },
  (memory, target, options) => memory.why(target, options),
  whyText,
);

const search = query(
  {
    name: "graph search",
    operand: "query",
    count: [0, Infinity],
    summary: "Find decisions, findings and changes in all projects",
    flags: {
      project,
      since,
      limit: most("The most observations (default 15)"),
      "max-sessions": most("From at most this many sessions (default 10)"),
      ...CLAUDE_MEM,
    },
    examples: [
      "graph search retry limit",
      "graph search --project shop-api --since 7d",
      "graph search cache --claude-mem",
    ],
  },
  (memory, words, options) => memory.graphSearch(words, options),
  graphSearchText,
);

const neighbors = query(
  {
    name: "graph neighbors",
    operand: "<id | ref | commit | file>",
    summary: "Show what led to something and what came of it, with evidence",
    flags: { "max-results": most("The most neighbours (default 20)"), project, cwd, ...CLAUDE_MEM },
    examples: ["graph neighbors billing/retry.py --demo", "graph neighbors 42 --claude-mem --format mermaid"],
  },
  (memory, target, options) => memory.graphNeighbors(target, options),
  graphNeighborsText,
);

const timeline = query(
  {
    name: "graph timeline",
    operand: "project",
    summary: "List a project's sessions with what each found, decided and changed",
    flags: { since, "max-sessions": most("The most sessions (default 20)"), ...CLAUDE_MEM },
    examples: ["graph timeline shop-api --since 30d", "graph timeline shop-api --format dot"],
  },
  (memory, name, options) => memory.graphTimeline(name, options),
  graphTimelineText,
);

const file = query(
  {
    name: "graph file",
    operand: "path",
    summary: "List who read and changed a file, in every project",
    flags: { project, cwd, limit: most("The most observations of each project (default 20)"), ...CLAUDE_MEM },
    examples: ["graph file src/server.ts"],
  },
  (memory, path, options) => memory.graphFile(path, options),
  graphFileText,
);

const playbook = query(
  {
    name: "graph playbook",
    operand: "id",
    summary: "List the runs of a playbook",
    flags: CLAUDE_MEM,
    examples: ["graph playbook release"],
  },
  (memory, id, options) => memory.graphPlaybook(id, options),
  graphPlaybookText,
);

const rebuild: Command = {
  name: "graph rebuild",
  summary: "Build the causal graph anew",
  effect: "reads",
  flags: CLAUDE_MEM,
  examples: ["graph rebuild"],
  async run(memory, _, options) {
    const value = await memory.graphRebuild(options);
    return { value, warnings: value.warnings, text: () => graphRebuildText(value) };
  },
};

export const importClaudeMem: Command = {
  name: "import claude-mem",
  operand: "path",
  count: [0, 1],
  summary: "Add the observations, summaries and prompts of claude-mem",
  effect: "extends",
  flags: { "dry-run": { help: "Count what would be added, and add nothing" } },
  examples: ["import claude-mem --dry-run", "import claude-mem ~/backup/claude-mem.db"],
  async run(memory, _, options, { operands: [path] }) {
    const value = await memory.importClaudeMem(path, options);
    return { value, warnings: value.warnings, text: () => importText(value, "record") };
  },
};

export const graphCommands: Command[] = [why, search, neighbors, timeline, file, playbook, rebuild];
