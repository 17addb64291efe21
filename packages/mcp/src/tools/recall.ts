import { usageError } from "@backtrail/schema/options";
import * as z from "zod";
import { texts } from "../input-schema.js";
import { toolOf } from "../tool.js";

export const page = z.int().min(1).optional().describe("Which page of a long reply. Default: 1");

export const search = toolOf("search", {
  name: "search",
  title: "Search past sessions",
  description:
    "Search everything that Claude Code, Codex and Copilot CLI said or did before: prompts, replies, commands, their output, commits and notes. Use it when the user refers to earlier work, when an error looks familiar, or before redoing something. Each hit has a ref for the context tool.",
  operand: ["query", z.string().describe('Words or a question. Also "a phrase", prefix* and -excluded')],
  hint: (_, found) => (found > 0 ? "Open a ref with the context tool." : "Try other words."),
});

export const context = toolOf("context", {
  name: "context",
  title: "Open a session or a turn",
  description:
    "Read past work. A session id gives an overview of its turns. A hit's ref, or a session id with turn, gives that one turn with its commands and their output.",
  operand: ["target", z.string().describe("A backtrail:// ref, a session id or the start of one")],
  input: { page },
  hint: (opened) =>
    "turns" in opened || "overview" in opened ? "Open one turn by calling again with turn." : undefined,
});

export const sessions = toolOf("sessions", {
  name: "sessions",
  title: "List sessions",
  description:
    "List past sessions of Claude Code, Codex and Copilot CLI, newest first. Use it when the user names a time or a project but no words to search for.",
  most: 100,
  prepare: async (options, { caller }) => ({
    cwd: options.current ? await caller.directory() : undefined,
    ...options,
  }),
  hint: (_, found) => (found > 0 ? "Open one with the context tool." : undefined),
});

export const focus = toolOf("focus", {
  name: "focus",
  title: "Where work stopped",
  description:
    "Where work on a project stopped: its branch, last commits, research, open threads and open investigations, in about 400 tokens. Use it to pick up earlier work.",
  operand: [
    "project",
    z.string().optional().describe("A project's name or alias. Default: the one that you work in"),
  ],
  async answer(perform, input, { caller }) {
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
  title: "Show a session's lineage",
  description: "Show where a session came from, with its forks, rewinds, compactions and sub-agents.",
  operand: ["session", z.string().optional().describe("A session id or ref. Default: your own session")],
  without: OUTPUT,
  hint: () => "Open a session with the context tool.",
});

export const handoff = toolOf("handoff", {
  name: "handoff",
  title: "Brief on sessions",
  description:
    "Get a brief of one or more sessions: requests, files, commits, last test and open tasks. Use it to take over earlier work, or to pass yours on.",
  operand: ["session", texts.optional().describe("Session ids or refs. Default: your own session")],
  without: OUTPUT,
});
