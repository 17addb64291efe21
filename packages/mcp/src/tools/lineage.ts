import { treeText } from "@backtrail/memory/internal/text";
import * as z from "zod";
import { defineTool } from "../tool.js";
import { oneOrMore } from "./arguments.js";

export const tree = defineTool({
  name: "tree",
  title: "Show a session's lineage",
  description: "Show where a session came from, with its forks, rewinds, compactions and sub-agents.",
  input: { session: z.string().optional().describe("A session id or ref. Default: your own session") },
  async run({ session }, { memory, caller }) {
    const found = await memory.tree(session ?? caller.sessionId);
    return {
      text: treeText(found),
      count: found.nodes.length,
      hint: "Open a session with the context tool.",
    };
  },
});

export const handoff = defineTool({
  name: "handoff",
  title: "Brief on sessions",
  description:
    "Get a brief of one or more sessions: requests, files, commits, last test and open tasks. Use it to take over earlier work, or to pass yours on.",
  input: {
    session: oneOrMore(z.string()).optional().describe("Session ids or refs. Default: your own session"),
  },
  async run({ session }, { memory, caller }) {
    const { text, sessions } = await memory.handoff(session ?? caller.sessionId);
    return { text, count: sessions.length };
  },
});
