import { readFileSync } from "node:fs";
import {
  BacktrailError,
  type TaskOptions,
  type WikiPendingOptions,
  type WikiQueryOptions,
  type WikiReadOptions,
  type WikiWriteOptions,
} from "@backtrail/memory";
import {
  ephemerisText,
  wikiAnswerText,
  wikiApplyText,
  wikiBuildText,
  wikiCheckText,
  wikiDigestText,
  wikiInstructionsText,
  wikiPagesText,
  wikiPageText,
  wikiPendingText,
} from "@backtrail/memory/internal/text";
import type { Command, Display, Flag } from "../args/command.js";
import { commandLine } from "../text/recall.js";

const DRY_RUN: Record<string, Flag> = { "dry-run": { help: "Say what would change, and write nothing" } };
const PENDING_LIMIT = 50;

function step(display: Display, label: string, ...words: string[]): string {
  return `\n${label}: ${commandLine(display, words)}`;
}

function noWiki(display: Display): string {
  return `There is no wiki yet.${step(display, "Make one", "wiki", "build")}`;
}

const build: Command = {
  name: "wiki build",
  summary: "Write cited pages of decisions, projects, files and topics",
  effect: "reads",
  flags: DRY_RUN,
  examples: ["wiki build", "wiki build --demo"],
  async run(memory, _, options: WikiWriteOptions & TaskOptions) {
    const value = await memory.wikiBuild(options);
    const next = (display: Display) =>
      value.created.length > 0 && !value.dryRun ? step(display, "Read it", "wiki", "show", "index") : "";
    return { value, warnings: value.warnings, text: (display) => wikiBuildText(value) + next(display) };
  },
};

const query: Command = {
  name: "wiki query",
  operand: "query",
  summary: "Find the passages of the wiki that answer a question",
  effect: "reads",
  flags: { limit: { value: "n", type: "number", help: "The most passages (default 5)" } },
  examples: ['wiki query "why did we drop Redis?"'],
  async run(memory, question, options: WikiQueryOptions & TaskOptions) {
    const value = await memory.wikiQuery(question, options);
    const text = (display: Display) => {
      const words = ["search", ...(question.startsWith("-") ? ["--"] : []), question];
      const make = value.pages === 0 ? step(display, "Make some", "wiki", "build") : "";
      return (
        wikiAnswerText(value) + (value.answerable ? "" : make + step(display, "Search all history", ...words))
      );
    };
    return { value, text };
  },
};

const pages: Command = {
  name: "wiki pages",
  summary: "List the wiki's pages",
  effect: "reads",
  flags: {},
  examples: ["wiki pages"],
  async run(memory) {
    const value = await memory.wikiPages();
    return { value, text: (display) => (value.exists ? wikiPagesText(value) : noWiki(display)) };
  },
};

const show: Command = {
  name: "wiki show",
  operand: "page",
  summary: "Print one page, by its path or title",
  effect: "reads",
  flags: {},
  examples: ["wiki show decisions", "wiki show topics/retry-limit.md"],
  async run(memory, page) {
    const value = await memory.wikiShow(page);
    return { value, text: () => wikiPageText(value) };
  },
};

const check: Command = {
  name: "wiki check",
  summary: "Find dead links, bad citations, uncited claims and open conflicts",
  effect: "reads",
  flags: {},
  examples: ["wiki check"],
  async run(memory) {
    const value = await memory.wikiCheck();
    const text = (display: Display) => (value.pages > 0 ? wikiCheckText(value) : noWiki(display));
    return { value, warnings: value.warnings, text, ...(value.faults.length > 0 && { status: 1 }) };
  },
};

const pending: Command = {
  name: "wiki pending",
  operand: "[path...]",
  count: [0, Infinity],
  summary: "List the sessions and notes that no agent has ingested",
  effect: "reads",
  flags: {
    session: { value: "id", help: "Only this session" },
    since: { value: "time", help: "From 2026-03-01, 7d, 3mo, last week, ..." },
    limit: { value: "n", type: "number", help: `The most units (default ${PENDING_LIMIT}; all with --json)` },
  },
  examples: ["wiki pending --since 7d", "wiki pending ~/notes"],
  async run(memory, _, options: WikiPendingOptions & TaskOptions, { operands }) {
    const value = await memory.wikiPending({ ...options, paths: operands });
    const units = value.units.slice(0, options.limit ?? PENDING_LIMIT);
    const next = (display: Display) =>
      units[0] ? step(display, "Read one", "wiki", "read", units[0].unit) : "";
    return {
      value,
      warnings: value.warnings,
      text: (display) => wikiPendingText({ ...value, units }) + next(display),
    };
  },
};

const read: Command = {
  name: "wiki read",
  operand: "unit",
  summary: "Print what is new in a session or a note, with refs to cite",
  effect: "reads",
  flags: {
    page: { value: "n", type: "number", help: "This page of the digest (default 1)" },
    all: { help: "Also what has been ingested" },
  },
  examples: ["wiki read f30b7a7f", "wiki read ~/notes/retries.md --page 2"],
  async run(memory, unit, options: WikiReadOptions & TaskOptions) {
    const value = await memory.wikiRead(unit, options);
    const more = [
      "wiki",
      "read",
      value.unit,
      "--page",
      String(value.page + 1),
      ...(options.all ? ["--all"] : []),
    ];
    const next = (display: Display) => (value.page < value.pages ? step(display, "Read on", ...more) : "");
    return { value, text: (display) => wikiDigestText(value) + next(display) };
  },
};

const instructions: Command = {
  name: "wiki instructions",
  summary: "Print what an agent should record, and the format of operations",
  effect: "writes",
  flags: {},
  examples: ["wiki instructions"],
  async run(memory) {
    const value = await memory.wikiInstructions();
    return { value, text: () => wikiInstructionsText(value) };
  },
};

async function operationsIn(file: string | undefined): Promise<string> {
  if (file === undefined && process.stdin.isTTY)
    throw new BacktrailError(
      "invalid_argument",
      "Give a file of operations, or send them to standard input.",
    );
  try {
    const bytes =
      file === undefined || file === "-" ? Buffer.concat(await process.stdin.toArray()) : readFileSync(file);
    // Windows PowerShell's `>` writes UTF-16.
    return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8");
  } catch (cause) {
    const message = `${file ?? "Standard input"} cannot be read (${(cause as Error).message}). Check the path.`;
    throw new BacktrailError("source_not_found", message, { cause });
  }
}

const apply: Command = {
  name: "wiki apply",
  operand: "file",
  count: [0, 1],
  summary: "Write an agent's page operations, from a file or standard input",
  effect: "extends",
  flags: DRY_RUN,
  examples: ["wiki apply operations.json --dry-run", "wiki apply < operations.json"],
  async run(memory, _, options: WikiWriteOptions & TaskOptions, { operands: [file] }) {
    const value = await memory.wikiApply(await operationsIn(file), options);
    return { value, text: () => wikiApplyText(value) };
  },
};

const ephemeris: Command = {
  name: "import ephemeris",
  operand: "path",
  count: [0, 1],
  summary: "Take over the wiki and the sources of ephemeris",
  effect: "writes",
  flags: DRY_RUN,
  examples: ["import ephemeris", "import ephemeris ~/old-wiki --dry-run"],
  async run(memory, _, options: WikiWriteOptions & TaskOptions, { operands: [path] }) {
    const value = await memory.importEphemeris(path, options);
    return { value, warnings: value.warnings, text: () => ephemerisText(value) };
  },
};

export const wikiCommands: Command[] = [
  build,
  query,
  pages,
  show,
  check,
  pending,
  read,
  instructions,
  apply,
  ephemeris,
];
