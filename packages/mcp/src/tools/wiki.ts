import { isAbsolute, resolve } from "node:path";
import * as z from "zod";
import { performed, type Tool, toolOf } from "../tool.js";
import { page } from "./recall.js";

const query = toolOf("wikiQuery", {
  name: "wiki_query",
  description: "Cited wiki passages that answer a question.",
  operand: ["question", z.string().describe("The question, in the user's words")],
  most: 20,
  hint: ({ answerable }) =>
    answerable ? "Answer only from these passages." : "The search tool covers all history.",
});

const show = toolOf("wikiShow", {
  name: "wiki_show",
  description: "Read a wiki page, or list all.",
  operand: ["name", z.string().optional().describe("A page's path or title. Without it, the list")],
  input: { page },
  answer: async (perform, { name, page = 1 }, call) =>
    name === undefined ? { ...(await performed(call, "wikiPages", [])), page: Number(page) } : perform(),
});

const pending = toolOf("wikiPending", {
  name: "wiki_pending",
  description: "Start a wiki ingest: lists new units, and how to write pages.",
  most: 100,
  input: { path: z.string().optional().describe("Only this Markdown file or folder") },
  async prepare({ path, ...options }, { caller }) {
    // The server's own directory is not the agent's.
    const isRelative = typeof path === "string" && path !== "" && !isAbsolute(path) && !path.startsWith("~");
    return {
      limit: 20,
      ...options,
      paths: isRelative ? resolve((await caller.directory()) ?? "", path) : path,
    };
  },
  async answer(perform, _, call) {
    const answer = await perform();
    if (answer.count === 0) return answer;
    const { text } = await performed(call, "wikiInstructions", []);
    return { ...answer, hint: `Read a unit with wiki_read, and write it with wiki_apply.\n\n${text}` };
  },
});

const read = toolOf("wikiRead", {
  name: "wiki_read",
  description: "Read a pending unit.",
  operand: ["unit", z.string().describe("As wiki_pending names it")],
  most: Number.MAX_SAFE_INTEGER,
  hint: ({ page, pages }) => (page < pages ? `There is more: call again with page: ${page + 1}.` : undefined),
});

const apply: Tool = toolOf("wikiApply", {
  name: "wiki_apply",
  description: "Write pages as wiki_pending says.",
  writes: true,
  input: {
    unit: z.string().optional().describe("From the digest"),
    cursor: z.string().optional().describe("From the digest"),
    operations: z
      .array(z.looseObject({ type: z.string() }))
      .describe("Empty when there is nothing to record"),
  },
  answer: (_, { unit, cursor, operations, ...options }, call) =>
    performed(call, "wikiApply", [{ unit, cursor, operations }], options),
});

export const wikiTools = [query, show, pending, read, apply];
