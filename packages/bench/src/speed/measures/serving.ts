import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { backtrail, type Folders } from "../processes.js";
import { bareRow, duration, row, type SpeedRow } from "../rows.js";
import { type MeasuredHistory, removeData } from "../subject.js";
import { againstBare, median, trialOf } from "../timing.js";

/** Starts `backtrail mcp`, and gives `use` a function that searches through it. */
async function withServer<Result>(
  folders: Folders,
  use: (search: (query: string) => Promise<string>) => Promise<Result>,
): Promise<Result> {
  const { file, args, env } = backtrail(folders, "mcp");
  const server = spawn(file, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(server, "close");
  const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  let id = 0;
  async function ask(method: string, params: object): Promise<{ content?: { text: string }[] }> {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: id++, method, params })}\n`);
    const { value = "{}" } = await replies.next();
    const { result } = JSON.parse(value);
    if (!result || result.isError) throw new Error(`The MCP server failed on ${method}: ${value}`);
    return result;
  }
  try {
    const clientInfo = { name: "bench", version: "1" };
    await ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    return await use(
      async (query) =>
        (await ask("tools/call", { name: "search", arguments: { query } })).content?.[0]?.text ?? "",
    );
  } finally {
    server.stdin.end();
    await closed;
  }
}

/** The MCP server with no index and with a whole one, and `stats`. The subject must be indexed. */
export async function serving(subject: MeasuredHistory): Promise<SpeedRow[]> {
  const queries = subject.queries.map(({ text }) => text);
  const empty = { home: subject.home, data: `${subject.data}-mcp` };
  const startedAt = performance.now();
  const first = await withServer(empty, async (search) => {
    const reply = await search(queries[0] ?? "");
    return { ms: performance.now() - startedAt, covered: /covers ([\d,]+ sessions?)/.exec(reply)?.[1] };
  }).finally(() => removeData(empty));

  const times = await withServer(subject, async (search) => {
    await search("warm");
    const measured: number[] = [];
    for (const query of queries) {
      const askedAt = performance.now();
      await search(query);
      measured.push(performance.now() - askedAt);
    }
    return measured;
  });
  const { medians, bareMs } = await againstBare([trialOf(backtrail(subject, "stats"))], subject.runs);
  const timed = (id: string, measure: string, value: number, figure = "") =>
    row({ id, measure, figure, value, unit: " ms", target: id === "mcp-first" ? { atMost: 5000 } : null });
  return [
    timed(
      "mcp-first",
      "MCP: from start to the first answer, with no index",
      first.ms,
      first.covered ?? "all sessions",
    ),
    timed(
      "mcp-search",
      "MCP: search, median of the mix",
      median(times),
      `slowest ${duration(Math.max(...times))}`,
    ),
    bareRow("stats", "stats", Math.max(...medians), bareMs, 7),
  ];
}
