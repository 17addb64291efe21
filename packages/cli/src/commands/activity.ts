import type { FixOptions, ManeuversOptions, RelatedOptions, TaskOptions } from "@backtrail/memory";
import { BacktrailError } from "@backtrail/memory";
import {
  cooccurrenceDot,
  cooccurrencePassage,
  fixPassage,
  maneuversPassage,
  type Passage,
  relatedPassage,
} from "@backtrail/memory/internal/text";
import type { Command, Display, Flag } from "../args/command.js";
import { commandLine, recalled } from "../text/recall.js";
import { FILTER_FLAGS } from "./filters.js";

const DEFAULT_TOP = 25;
const LENS_FLAGS: Readonly<Record<string, Flag>> = {
  cwd: { value: "dir", help: "With no project named, that of this folder (default: the current one)" },
  limit: { value: "n", type: "number", help: "The most entries of each list (default 8)" },
};

const warningsOf = ({ stale }: { stale: boolean }) =>
  stale ? ["The newest turns are missing: their digests cannot be written now."] : [];
const shown = (display: Display, { heading, body, next }: Passage) => recalled(display, heading, body, next);

const fix: Command = {
  name: "fix",
  operand: "query",
  summary: "Find earlier failures with this error, and what mended them",
  effect: "reads",
  flags: {
    ...Object.fromEntries(
      Object.entries(FILTER_FLAGS).filter(([name]) => ["project", "since", "before"].includes(name)),
    ),
    limit: { value: "n", type: "number", help: "The most failures (default 3)" },
  },
  examples: ['fix "connect ECONNREFUSED ::1:5432"', "fix - < failed-build.log"],
  async run(memory, operand, options: FixOptions) {
    const errorText =
      operand === "-" ? await (await import("node:stream/consumers")).text(process.stdin) : operand;
    const value = await memory.fix(errorText, options);
    const search =
      value.fixes.length === 0 && /^.{1,200}$/.test(errorText) ? ["search", "--", errorText] : null;
    return {
      value,
      warnings: warningsOf(value),
      text: (display) =>
        shown(display, fixPassage(value, display.style)) +
        (search ? `\nSearch all history: ${commandLine(display, search)}` : ""),
    };
  },
};

const related: Command = {
  name: "related",
  operand: "project",
  count: [0, 1],
  summary: "List the projects that are worked on in the same days as this one",
  effect: "reads",
  flags: LENS_FLAGS,
  examples: ["related shop-api", "related --json"],
  async run(memory, _, options: RelatedOptions, { operands: [project] }) {
    const value = await memory.related(project, options);
    return { value, warnings: warningsOf(value), text: (display) => shown(display, relatedPassage(value)) };
  },
};

const maneuvers: Command = {
  name: "maneuvers",
  operand: "project",
  count: [0, 1],
  summary: "Show how a project is deployed, released and migrated, or who runs a signal",
  effect: "reads",
  flags: {
    signal: { value: "name", help: "Only this signal, such as deploy, with its last commands" },
    ...LENS_FLAGS,
  },
  examples: ["maneuvers shop-api", "maneuvers --signal deploy", "maneuvers infra --signal terraform"],
  async run(memory, _, options: ManeuversOptions, { operands: [project] }) {
    const value = await memory.maneuvers(project, options);
    return {
      value,
      warnings: warningsOf(value),
      text: (display) => shown(display, maneuversPassage(value, display.style)),
    };
  },
};

const cooccurrence: Command = {
  name: "cooccurrence",
  summary: "Show or export the whole graph of projects and signals",
  effect: "reads",
  flags: {
    dot: { help: "Print the graph in Graphviz's language" },
    top: { value: "n", type: "number", help: `The most edges of each table (default ${DEFAULT_TOP})` },
  },
  examples: ["cooccurrence --json", "cooccurrence --dot"],
  async run(memory, _, { dot, top = DEFAULT_TOP, ...task }: TaskOptions & { dot?: boolean; top?: number }) {
    if (!Number.isInteger(top) || top < 1)
      throw new BacktrailError("invalid_argument", `top must be a whole number from 1 up, not ${top}.`);
    const value = await memory.cooccurrence(task);
    return {
      value,
      warnings: warningsOf(value),
      text: (display) =>
        dot ? cooccurrenceDot(value) : shown(display, cooccurrencePassage(value, top, display.style)),
    };
  },
};

export const activityCommands: readonly Command[] = [fix, related, maneuvers, cooccurrence];
