import { BacktrailError } from "@backtrail/memory";
import { details, localDay } from "@backtrail/memory/operations";
import {
  type McpServer,
  ResourceNotFoundError,
  ResourceTemplate,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { quote } from "./quote.js";
import type { ToolContext } from "./tool.js";
import { context } from "./tools/recall.js";

/** Starts a request: finds out who is calling, and takes in new history. */
export type Begin = (context: ServerContext) => Promise<{ call: ToolContext; notices: string[] }>;

const LISTED_SESSIONS = 30;
const mimeType = "text/plain";

/** Every ref is a resource's address. */
export function registerResources(server: McpServer, begin: Begin): void {
  async function list(request: ServerContext) {
    const { call } = await begin(request);
    const sessions = await call.memory.sessions({ limit: LISTED_SESSIONS });
    return {
      resources: sessions.map(({ sessionId, title, project, provider, lastMessageAt }) => ({
        uri: `backtrail://${encodeURIComponent(sessionId)}`,
        name: sessionId,
        title: title || "Untitled",
        description: details(project, provider, localDay(lastMessageAt)),
      })),
    };
  }

  async function read({ href: uri }: URL, _variables: unknown, request: ServerContext) {
    const { call, notices } = await begin(request);
    const { text } = await context.run({ target: uri }, call).catch((error: unknown) => {
      const isMissing = error instanceof BacktrailError && error.code.endsWith("_not_found");
      throw isMissing ? new ResourceNotFoundError(uri, error.message) : error;
    });
    await call.memory.logRecall({ via: "mcp", tool: context.name, asked: uri, found: 1 });
    return { contents: [{ uri, mimeType, text: quote({ text, count: 1 }, notices) }] };
  }

  const resources = [
    ["session", "backtrail://{session}", "A past session, turn by turn", list],
    ["turn", "backtrail://{session}/turn/{turn}", "One turn, counted from 0", undefined],
    [
      "ref",
      "backtrail://{session}/{+location}",
      "Whatever a ref names: a hit, a sub-agent or an event",
      undefined,
    ],
  ] as const;
  for (const [name, template, description, list] of resources) {
    server.registerResource(name, new ResourceTemplate(template, { list }), { description, mimeType }, read);
  }
}
