import type { IncomingHttpHeaders } from "node:http";
import { createRequire } from "node:module";

/** A server's whole answer. */
export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

const LARGEST_REPLY = 256 * 1024 * 1024;

/**
 * Posts JSON and reads the answer, whatever its status. It follows no redirect.
 * `fetch` would add about 40 ms to a cold start.
 *
 * @param options - `timeoutMs` covers the whole exchange, and fails it with the code `ETIMEDOUT`.
 */
export async function postJson(
  url: URL,
  value: unknown,
  options: { headers: Record<string, string>; timeoutMs: number; signal: AbortSignal | undefined },
): Promise<Reply> {
  // Importing it as a module would also load all that it offers lazily.
  const { request } = createRequire(import.meta.url)(
    url.protocol === "https:" ? "node:https" : "node:http",
  ) as typeof import("node:http");
  const body = Buffer.from(JSON.stringify(value));
  const headers = { "content-type": "application/json", "content-length": body.length, ...options.headers };
  let timer: NodeJS.Timeout | undefined;
  return new Promise<Reply>((resolve, reject) => {
    const outgoing = request(url, { method: "POST", headers, signal: options.signal }, (incoming) => {
      const chunks: Buffer[] = [];
      let size = 0;
      incoming.on("data", (chunk: Buffer) => {
        size += chunk.length;
        if (size > LARGEST_REPLY) fail(new Error("the answer is over 256 MB"));
        else chunks.push(chunk);
      });
      incoming.on("error", fail);
      incoming.on("end", () =>
        resolve({
          status: incoming.statusCode ?? 0,
          headers: incoming.headers,
          body: Buffer.concat(chunks).toString(),
        }),
      );
    });
    function fail(error: Error): void {
      reject(error);
      outgoing.destroy();
    }
    timer = setTimeout(
      () => fail(Object.assign(new Error(`no answer within ${options.timeoutMs} ms`), { code: "ETIMEDOUT" })),
      options.timeoutMs,
    );
    outgoing.on("error", fail);
    outgoing.end(body);
  }).finally(() => clearTimeout(timer));
}
