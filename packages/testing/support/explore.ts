import { once } from "node:events";
import { type IncomingHttpHeaders, request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { vi } from "vitest";
import { BIN, type Home, launch } from "./cli.js";

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

export type Served = Awaited<ReturnType<typeof explore>>;

/** Runs the built `backtrail explore` in a home, until `stop`. */
export async function explore(home: Home, args = ["--no-open", "--port", "0"], env = {}, bin = BIN) {
  const child = launch(home, process.execPath, [bin, "explore", ...args], { env });
  const stderr = text(child.stderr);
  const exit = once(child, "exit");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exit]);
  if (typeof line !== "string") throw new Error(await stderr);
  const url = new URL(line);
  const token = url.searchParams.get("token");

  /** Unlike `fetch`, it sends any Host header, and a path as it is. */
  async function send(path: string, { method = "GET", headers = {} } = {}): Promise<Answer> {
    const [response] = await once(
      request({ host: url.hostname, port: url.port, path, method, headers }).end(),
      "response",
    );
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  const authorized = { Authorization: `Bearer ${token}` };
  return {
    url,
    token,
    authorized,
    send,
    api: async (path: string, method = "GET") =>
      JSON.parse((await send(`/api/${path}`, { method, headers: authorized })).body),
    indexed: () =>
      vi.waitUntil(
        async () => JSON.parse((await send("/api/status", { headers: authorized })).body).ready,
        60_000,
      ),
    async stop() {
      child.kill();
      return { status: (await exit)[0], stderr: await stderr };
    },
  };
}
