import type { EventsOptions, SessionMarks, TaskOptions } from "@backtrail/memory";
import { investigateText, wrapupText } from "@backtrail/memory/internal/text";
import { RECALL_START } from "@backtrail/schema";
import type { Command, Flag, Reply } from "../args/command.js";
import { eventLine, eventsText } from "../text/events.js";
import { FILTER_FLAGS, hasFilter, TYPE_FLAG } from "./filters.js";

const DEFAULT_LIMIT = 50;

const EVENT_FILTER_FLAGS: Readonly<Record<string, Flag>> = {
  type: TYPE_FLAG,
  ...FILTER_FLAGS,
  session: { value: "id", help: "Only this session" },
};

const PLACE_FLAGS: Readonly<Record<string, Flag>> = {
  session: { value: "id", help: "The session (default: the calling agent's)" },
  cwd: { value: "dir", help: "The folder of the work (default: this one)" },
  "playbook-id": { value: "id", help: "The playbook that the work follows" },
};

const events: Command = {
  name: "events",
  summary: "List commits, edits, research, milestones and notes, newest first",
  effect: "reads",
  flags: {
    ...EVENT_FILTER_FLAGS,
    thread: { value: "id", help: "Only this event, what led to it and what followed" },
    limit: { value: "n", type: "number", help: `The most events (default ${DEFAULT_LIMIT})` },
    follow: { help: "Go on printing new events, oldest first" },
  },
  examples: ['events --type git_commit --since "last week"', "events --project shop-api --follow"],
  async run(
    memory,
    _,
    { follow, ...options }: EventsOptions & TaskOptions & { follow?: boolean },
    { print },
  ) {
    if (follow) {
      let opening = `${RECALL_START} Following events. Ctrl-C ends it.\n`;
      for await (const value of memory.events({ ...options, follow })) {
        if (!print({ value, isLine: true, text: (display) => opening + eventLine(value, display) })) break;
        opening = "";
      }
      return undefined;
    }
    const value = await memory.events(options);
    const asked = {
      isFiltered: hasFilter(options, EVENT_FILTER_FLAGS),
      isAtLimit: value.length === (options.limit ?? DEFAULT_LIMIT),
    };
    return { value, text: (display) => eventsText(value, display, asked) };
  },
};

const focus: Command = {
  name: "focus",
  operand: "project",
  count: [0, 1],
  summary: "Show where work stopped, and what is still open",
  effect: "reads",
  flags: {
    cwd: { value: "dir", help: "A folder of the project (default: this one)" },
    before: { value: "time", help: "As things stood before this time" },
  },
  examples: ["focus", "focus shop-api --before 2026-03-07"],
  async run(memory, project, options: object) {
    const value = await memory.focus(project || undefined, options);
    return { value, text: () => value.text };
  },
};

const wrapup: Command = {
  name: "wrapup",
  summary: "Show a session's digest, and record what it decided and left open",
  effect: "reads",
  flags: {
    summary: { value: "text", help: "What was done, and why. Without it nothing is recorded" },
    decision: { value: "text", type: "list", help: "A decision, with its reason" },
    unresolved: { value: "text", type: "list", help: "A thread that is still open" },
    insight: { value: "text", help: "The one thing that was hard to find out" },
    ...PLACE_FLAGS,
  },
  examples: [
    "wrapup",
    'wrapup --summary "Totals are rounded once" --decision "Keep cents: floats drift" --unresolved "Refunds"',
  ],
  async run(memory, _, options: object) {
    const value = await memory.wrapup(options);
    return { value, text: () => wrapupText(value) };
  },
};

const investigate: Command = {
  name: "investigate",
  operand: "symptom",
  count: [0, Infinity],
  summary: "Recall similar diagnoses, log a hypothesis, or record its outcome",
  effect: "reads",
  flags: {
    cause: { value: "text", help: "What is wrong" },
    mechanism: { value: "text", help: "How that leads to the symptom" },
    disproof: { value: "text", help: "What observation would show it to be false" },
    layer: { value: "name", help: "logic, state, boundary, validation or build" },
    file: { value: "path", type: "list", help: "A file in question" },
    resolve: { value: "id", help: "The investigation that has ended" },
    outcome: { value: "name", help: "confirmed, refuted or abandoned" },
    evidence: { value: "text", help: "What showed it" },
    ...PLACE_FLAGS,
  },
  examples: [
    'investigate "totals are off by a cent"',
    'investigate "totals are off by a cent" --cause "lines are rounded" --mechanism "errors add up" --disproof "one line is off too"',
    'investigate --resolve evt-k3v9 --outcome confirmed --evidence "rounding once mends it"',
  ],
  async run(memory, symptom, options: object) {
    const value = await memory.investigate(symptom, options);
    return { value, text: () => investigateText(value) };
  },
};

function marksReply(value: SessionMarks): Reply {
  return {
    value,
    text: () =>
      `${value.sessionId}: ${value.state}, ${value.tags.length > 0 ? `tagged ${value.tags.join(", ")}` : "no tags"}`,
  };
}

const tag: Command = {
  name: "tag",
  operand: "<session> <tags...>",
  count: [2, Infinity],
  summary: "Put tags on a session",
  effect: "extends",
  flags: { remove: { help: "Take them off instead" } },
  examples: ["tag 8d3329c4 billing keep", "sessions --tag billing"],
  run: async (memory, _, options: object, { operands: [session = "", ...tags] }) =>
    marksReply(await memory.tag(session, tags, options)),
};

const archive: Command = {
  name: "archive",
  operand: "session",
  summary: "Mark a session as archived. It stays searchable",
  effect: "extends",
  flags: { undo: { help: "Take the mark off" } },
  examples: ["archive 8d3329c4", "sessions --state active,completed"],
  run: async (memory, session, options: object) => marksReply(await memory.archive(session, options)),
};

export const timelineCommands: Command[] = [focus, events, wrapup, investigate, tag, archive];
