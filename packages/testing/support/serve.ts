import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/**
 * Serves HTTP on a free loopback port. The handler gets `{ method, path, headers, body }` and gives
 * `{ status, headers, body }`; `"hang"` never answers, and `"drop"` cuts the connection.
 */
export async function serve(handle) {
  const requests = [];
  const server = createServer(async (incoming, outgoing) => {
    const sent = await text(incoming).catch(() => "");
    const request = {
      method: incoming.method,
      path: incoming.url,
      headers: incoming.headers,
      body: sent ? JSON.parse(sent) : undefined,
    };
    requests.push(request);
    const reply = await handle(request, requests.length);
    if (reply === "hang") return;
    if (reply === "drop") return incoming.socket.destroy();
    const isRaw = typeof reply.body === "string" || Buffer.isBuffer(reply.body);
    outgoing.writeHead(reply.status ?? 200, {
      ...(isRaw ? {} : { "content-type": "application/json" }),
      ...reply.headers,
    });
    outgoing.end(isRaw ? reply.body : JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    async stop() {
      server.closeAllConnections();
      await new Promise((done) => server.close(done));
    },
  };
}
