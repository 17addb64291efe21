import { isAbsolute, resolve } from "node:path";
import {
  wikiAnswerText,
  wikiApplyText,
  wikiDigestText,
  wikiInstructionsText,
  wikiPagesText,
  wikiPageText,
  wikiPendingText,
} from "@backtrail/memory/internal/text";
import * as z from "zod";
import type { Caller } from "../caller.js";
import { defineTool } from "../tool.js";
import { limit } from "./arguments.js";

const page = z.int().min(1).optional().describe("Which page of a long reply. Default: 1");

/** The server's own directory is not the agent's. */
async function located(path: string, caller: Caller): Promise<string> {
  return isAbsolute(path) || path.startsWith("~") ? path : resolve((await caller.directory()) ?? "", path);
}

const query = defineTool({
  name: "wiki_query",
  title: "Ask the wiki",
  description:
    "Find the cited passages of the user's wiki that answer a question about past decisions, projects or topics.",
  input: {
    question: z.string().describe("The question, in the user's words"),
    limit: limit("The most passages. Default: 5", 20),
  },
  async run({ question, ...options }, { memory }) {
    const answer = await memory.wikiQuery(question, options);
    const hint = answer.answerable
      ? "Answer only from these passages."
      : "The search tool covers all history.";
    return { text: wikiAnswerText(answer), count: answer.passages.length, hint };
  },
});

const show = defineTool({
  name: "wiki_show",
  title: "Open a wiki page",
  description: "Read one page of the wiki, or list them all.",
  input: { name: z.string().optional().describe("A page's path or title. Without it, the list"), page },
  async run({ name, page = 1 }, { memory }) {
    if (name !== undefined) return { text: wikiPageText(await memory.wikiShow(name)), count: 1, page };
    const listed = await memory.wikiPages();
    return { text: wikiPagesText(listed), count: listed.pages.length, page };
  },
});

const pending = defineTool({
  name: "wiki_pending",
  title: "List what the wiki lacks",
  description:
    "Start an ingest: lists the sessions and notes that are not in the wiki yet, and says how to write pages.",
  input: {
    path: z.string().optional().describe("Only this Markdown file or folder"),
    session: z.string().optional().describe("Only this session"),
    since: z.string().optional().describe("Such as 7d or 2026-03-01"),
    limit: limit("The most units. Default: 20", 100),
  },
  async run({ path, limit = 20, ...options }, { memory, caller }) {
    const found = await memory.wikiPending({
      ...options,
      limit,
      paths: path && (await located(path, caller)),
    });
    const advice = `Read a unit with wiki_read, and write it with wiki_apply.\n\n${wikiInstructionsText(await memory.wikiInstructions())}`;
    return {
      text: [wikiPendingText(found), ...found.warnings].join("\n"),
      count: found.units.length,
      hint: found.total > 0 ? advice : undefined,
    };
  },
});

const read = defineTool({
  name: "wiki_read",
  title: "Read a pending unit",
  description: "Read what is new in a unit that wiki_pending listed, with the refs to cite.",
  input: {
    unit: z.string().describe("As wiki_pending names it"),
    page,
    all: z.boolean().optional().describe("Also what has been ingested"),
  },
  async run({ unit, ...options }, { memory }) {
    const digest = await memory.wikiRead(unit, options);
    const hint =
      digest.page < digest.pages ? `There is more: call again with page: ${digest.page + 1}.` : undefined;
    return { text: wikiDigestText(digest), count: digest.entries.length, hint };
  },
});

const apply = defineTool({
  name: "wiki_apply",
  title: "Write wiki pages",
  description:
    "Write all of some page operations or none, and then mark their unit as ingested. wiki_pending gives the format.",
  writes: true,
  input: {
    unit: z.string().optional().describe("From the digest"),
    cursor: z.string().optional().describe("From the digest"),
    operations: z
      .array(z.looseObject({ type: z.string() }))
      .describe("Empty when there is nothing to record"),
    dryRun: z.boolean().optional().describe("Only check them"),
  },
  async run({ dryRun, ...batch }, { memory }) {
    const result = await memory.wikiApply(batch, { dryRun });
    return { text: wikiApplyText(result), count: result.added };
  },
});

export const wikiTools = [query, show, pending, read, apply];
