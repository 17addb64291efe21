import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { Random } from "../history/random.js";
import { clusteredVectors } from "./clustered.js";

/** An OpenAI-compatible endpoint on the loopback interface, which answers at once with made-up vectors. */
export async function startFakeEmbedder(dimensions: number): Promise<{ url: string; stop(): void }> {
  const next = clusteredVectors(new Random(1), dimensions, 100);
  const server = createServer(async (request, response) => {
    const { input } = (await json(request)) as { input: string | string[] };
    // Whole numbers keep the JSON short.
    const embed = () => Array.from(next(), (value) => Math.round(value * 100));
    const data = [input].flat().map((_, index) => ({ index, embedding: embed() }));
    response.setHeader("content-type", "application/json").end(JSON.stringify({ data }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, stop: () => server.close() };
}
