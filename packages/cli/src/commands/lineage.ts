import type {
  ExportOptions,
  HandoffOptions,
  RestoreOptions,
  TaskOptions,
  TreeOptions,
} from "@backtrail/memory";
import { size } from "@backtrail/memory/internal/text";
import type { Command } from "../args/command.js";
import { safeJson } from "../terminal/style.js";
import { colouredTree, diffText, importText, restoreText } from "../text/lineage.js";

const output = { value: "file", help: "Write to this file" };
const force = { help: "Replace the output file even if this command did not write it" };

const tree: Command = {
  name: "tree",
  operand: "session",
  count: [0, 1],
  summary: "Show a session's origin, forks, rewinds and sub-agents",
  effect: "reads",
  flags: { format: { value: "name", help: "text, json, dot, mermaid, svg or png" }, output, force },
  examples: ["tree f30b7a7f", "tree f30b7a7f --format mermaid", "tree f30b7a7f --output tree.png"],
  async run(memory, session, options: TreeOptions & TaskOptions) {
    const value = await memory.tree(session || undefined, options);
    const printed = value.output
      ? `Wrote ${value.output}`
      : value.format === "json"
        ? safeJson(value)
        : value.content;
    return { value, text: (display) => printed ?? colouredTree(value, display) };
  },
};

const diff: Command = {
  name: "diff",
  operand: "<a> <b>",
  count: [2, 2],
  summary: "Compare two branches of a session",
  effect: "reads",
  flags: {},
  examples: ["diff f30b7a7f 799eac47"],
  async run(memory, _, __, { operands: [a = "", b = ""] }) {
    const value = await memory.diff(a, b);
    return { value, text: (display) => diffText(value, display) };
  },
};

const handoff: Command = {
  name: "handoff",
  operand: "[session...]",
  count: [0, Infinity],
  summary: "Write a brief from which any agent can go on",
  effect: "reads",
  flags: { output, force },
  examples: ["handoff f30b7a7f", "handoff f30b7a7f 799eac47 --output HANDOFF.md"],
  async run(memory, _, options: HandoffOptions & TaskOptions, { operands }) {
    const value = await memory.handoff(operands, options);
    return { value, text: () => (value.output ? `Wrote ${value.output}` : value.text) };
  },
};

const exportSession: Command = {
  name: "export",
  operand: "session",
  summary: "Write a whole session as Markdown, HTML or JSON",
  effect: "reads",
  flags: {
    format: { value: "name", help: "md (the default), html, json or jsonl" },
    output,
    force,
    "no-thinking": { help: "Leave out thinking" },
    "no-tools": { help: "Leave out tool calls and sub-agents" },
  },
  examples: ["export f30b7a7f --no-tools", "export f30b7a7f --format html --output session.html"],
  async run(memory, session, options: ExportOptions & TaskOptions) {
    const value = await memory.export(session, options);
    const parents = value.ancestors.join(", ");
    return {
      value,
      text: () => value.content ?? `Wrote ${value.output} (${size(value.bytes)})`,
      warnings: [
        ...value.warnings,
        ...(parents ? [`This export also holds what it was forked from, up to the fork: ${parents}.`] : []),
      ],
    };
  },
};

const importSession: Command = {
  name: "import session",
  operand: "file",
  summary: "Add a session that was exported as JSON or JSONL",
  effect: "writes",
  flags: {},
  examples: ["import session session.json"],
  async run(memory, file, options) {
    const value = await memory.importSession(file, options);
    return { value, text: (display) => importText(value, display), warnings: value.warnings };
  },
};

const resume: Command = {
  name: "resume",
  operand: "session",
  summary: "Print the client's command that goes on with a session",
  effect: "reads",
  flags: {},
  examples: ["resume f30b7a7f"],
  async run(memory, session) {
    const value = await memory.resume(session);
    return { value, text: () => value.command, warnings: value.warnings };
  },
};

const restore: Command = {
  name: "restore",
  operand: "session",
  summary: "Give a client back a session that it deleted",
  effect: "extends",
  flags: { cwd: { value: "dir", help: "Go on in this directory" } },
  examples: ["restore f30b7a7f", "restore f30b7a7f --cwd ."],
  async run(memory, session, options: RestoreOptions & TaskOptions) {
    const value = await memory.restore(session, options);
    return { value, text: () => restoreText(value), warnings: value.warnings };
  },
};

export const lineageCommands: Command[] = [
  tree,
  diff,
  handoff,
  exportSession,
  importSession,
  resume,
  restore,
];
