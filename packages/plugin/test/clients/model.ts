import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { APIS, type Move } from "./wire.js";

/** What the model was last sent. It holds the vendors' own prompts, so none of it belongs in a snapshot. */
export interface Heard {
  /** All text of the conversation and the system prompt, without the tools' descriptions. */
  seen: string;
  /** The text of each tool result, oldest first. */
  results: string[];
  /** The request as it came. */
  request: object;
}

function textOf(value): string {
  if (typeof value !== "object" || value === null) return typeof value === "string" ? value : "";
  const { type, ...rest } = value;
  return Object.values(rest).map(textOf).filter(Boolean).join("\n");
}

/** Serves `next`'s moves on a Unix socket. A request that offers no tools (for a title, say) is no part of the script. */
export async function serveModel(socket: string, next: (heard: Heard) => Move) {
  const failures: unknown[] = [];
  const server = createServer(async (request, response) => {
    const [path, query] = request.url.split("?");
    const api = Object.entries(APIS).find(([end]) => path.endsWith(end))?.[1];
    if (!api || request.method !== "POST") return void response.writeHead(404).end();
    const body = await json(request);
    const { tools = [], ...said } = body;
    let move: Move = { say: "OK." };
    try {
      if (tools.length > 0) {
        move = next({ seen: textOf(said), results: api.toolResults(body).map(textOf), request: body });
      }
    } catch (error) {
      failures.push(error);
    }
    const { whole, streamed } = api.reply(move, body.model);
    const isStream = body.stream || query === "alt=sse";
    response.writeHead(200, { "content-type": isStream ? "text/event-stream" : "application/json" });
    response.end(isStream ? streamed : JSON.stringify(whole));
  });
  await once(server.listen(socket), "listening");
  return {
    /** Throws what a step threw. */
    stop() {
      server.close().closeAllConnections();
      if (failures.length > 0) throw failures[0];
    },
  };
}
