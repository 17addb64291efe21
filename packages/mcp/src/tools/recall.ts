import { usageError } from "@backtrail/schema/options";
import * as z from "zod";
import { manyTexts } from "../input-schema.js";
import { toolOf } from "../tool.js";

export const page = z.int().min(1).optional().describe("Which page of a long reply. Default: 1");

export const search = toolOf("search", {
  name: "search",
  description:
    "Search past agent sessions: prompts, replies, commands, output, commits. Use it when earlier work is mentioned, an error looks familiar, or before redoing something. Always give about 3 rewordings in also.",
  help: {
    query: 'Words, "a phrase", prefix*, -excluded',
    also: "The query in other words: synonyms, likely identifiers or error text",
    since: "As 7d or 2026-03-01",
    kind: "As prompt, reply or toolResult",
    file: "Sessions that touched it",
    exact: "Substring scan",
  },
  operand: ["query", z.string().describe('Words or a question. Also "a phrase", prefix* and -excluded')],
  hint: (_, found) => (found > 0 ? "Open a ref with the context tool." : "Try other words."),
});

export const context = toolOf("context", {
  name: "context",
  description: "Open a hit's ref, or a session id for an overview of its turns.",
  help: { step: "A numbered step that was left out" },
  operand: ["target", z.string().describe("A backtrail:// ref, a session id or the start of one")],
  input: { page },
  hint: (opened) =>
    "turns" in opened || "overview" in opened ? "Open one turn by calling again with turn." : undefined,
});

export const sessions = toolOf("sessions", {
  name: "sessions",
  description: "List past sessions, newest first.",
  most: 100,
  prepare: async (options, { caller }) => ({
    cwd: options.current ? await caller.directory() : undefined,
    ...options,
  }),
  hint: (_, found) => (found > 0 ? "Open one with the context tool." : undefined),
});

export const focus = toolOf("focus", {
  name: "focus",
  description:
    "Where work on a project (default: yours) stopped, and what is open. all: stand-up of all projects.",
  operand: [
    "project",
    z.string().optional().describe("A project's name or alias. Default: the one that you work in"),
  ],
  async answer(perform, input, { caller }) {
    if (input.all) return perform();
    const cwd = input.cwd ?? (input.project ? undefined : await caller.directory());
    if (!input.project && cwd === undefined)
      throw usageError("Your folder is not known yet. Give project or cwd.");
    return perform({ cwd });
  },
});

/** The options that write a file, which a tool that only reads must not offer. */
const OUTPUT = ["output", "force", "format"];

export const tree = toolOf("tree", {
  name: "tree",
  description: "Forks, rewinds and sub-agents of a session (default: yours).",
  operand: ["session", z.string().optional().describe("A session id or ref. Default: your own session")],
  without: OUTPUT,
  hint: () => "Open a session with the context tool.",
});

export const handoff = toolOf("handoff", {
  name: "handoff",
  description: "A brief for taking over sessions (default: yours).",
  operand: ["session", manyTexts.optional().describe("Session ids or refs. Default: your own session")],
  without: OUTPUT,
});
