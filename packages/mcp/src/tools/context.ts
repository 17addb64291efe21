import { contextPassage } from "@backtrail/memory/internal/text";
import * as z from "zod";
import { defineTool } from "../tool.js";

export const context = defineTool({
  name: "context",
  title: "Open a session or a turn",
  description:
    "Read past work. A session id gives an overview of its turns. A hit's ref, or a session id with turn, gives that one turn with its commands and their output.",
  input: {
    target: z.string().describe("A backtrail:// ref, a session id or the start of one"),
    turn: z.int().min(0).optional().describe("The turn to open, counted from 0"),
    agent: z.string().optional().describe("The sub-agent to open"),
    full: z.boolean().optional().describe("Shorten no message or tool output"),
    page: z.int().min(1).optional().describe("Which page of a long reply. Default: 1"),
  },
  async run({ target, page = 1, ...options }, { memory }) {
    const opened = await memory.context(target, options);
    const { heading, body } = contextPassage(opened, {
      isFull: options.full ?? false,
      fullOption: "full: true",
    });
    const isOverview = "turns" in opened || "overview" in opened;
    return {
      text: [heading, ...body].join("\n"),
      count: 1,
      page,
      hint: isOverview ? "Open one turn by calling again with turn." : undefined,
    };
  },
});
