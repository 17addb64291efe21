import { quoted, SemanticError, systemCodeOf } from "../error.js";
import { fieldOf, parseJson } from "../json.js";
import { headerSafeKey, serverUrl, wholeNumber } from "../options.js";
import { pause, retryDelay } from "../waiting.js";
import { type Embedder, type EmbedderOptions, embedderFrom, startOf } from "./embedder.js";
import { postJson, type Reply } from "./post-json.js";

/** Options of {@link createHttpEmbedder}. */
export interface HttpEmbedderOptions extends EmbedderOptions {
  /** The API's base, such as `http://localhost:11434/v1`. A bare host, or the full `/embeddings` URL, serves too. */
  url: string;
  /** Sent as a bearer token. */
  apiKey?: string | undefined;
  /** How long one request may take. Default: 60,000. */
  timeoutMs?: number | undefined;
  /** How often a time-out, a dropped connection or a busy server is tried again. Default: 2. */
  retries?: number | undefined;
}

/** A server that refuses this little has another fault. */
const SHORTEST_INPUT = 16;
const TOO_LONG =
  /too (?:large|long)|too many tokens|context (?:length|size|window)|max(?:imum)?\b.{0,40}tokens/i;

/**
 * An embedder for any server with OpenAI's embeddings API, such as llama.cpp, Ollama or LM Studio.
 * Text goes to that URL alone: a redirect is an error. An input that the server calls too long is shortened
 * until it fits. Nothing is contacted before the first call.
 */
export function createHttpEmbedder(options: HttpEmbedderOptions): Embedder {
  const url = serverUrl("The embedder's url", options.url, "http://localhost:8080/v1");
  const base = url.pathname.replace(/\/+$/, "") || "/v1";
  url.pathname = base.endsWith("/embeddings") ? base : `${base}/embeddings`;
  const name = `The embedder at ${url.origin}${url.pathname}`;
  const apiKey = headerSafeKey(options.apiKey);
  const headers: Record<string, string> = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
  const timeoutMs = wholeNumber("timeoutMs", options.timeoutMs ?? 60_000);
  const retries = wholeNumber("retries", options.retries ?? 2, 0);

  async function send(input: string[], signal: AbortSignal | undefined): Promise<Reply> {
    const request = { model: options.model, input, encoding_format: "float" };
    for (let attempt = 0; ; attempt++) {
      let retryAfter: string | undefined;
      try {
        const reply = await postJson(url, request, { headers, timeoutMs, signal });
        if (attempt === retries || !isPassing(reply)) return reply;
        retryAfter = reply.headers["retry-after"];
      } catch (cause) {
        signal?.throwIfAborted();
        const code = systemCodeOf(cause);
        // A refused connection fails at once, so that a search can fall back without waiting.
        if (attempt === retries || !["ETIMEDOUT", "ECONNRESET", "EPIPE", "EAI_AGAIN"].includes(code ?? "")) {
          const message = `${name} did not answer (${quoted(cause) || code}). Check that it is running.`;
          throw new SemanticError("embedder_unavailable", message, { cause });
        }
      }
      await pause(retryDelay(attempt, retryAfter), signal);
    }
  }

  async function embedBatch(inputs: string[], signal: AbortSignal | undefined): Promise<Float32Array[]> {
    const reply = await send(inputs, signal);
    if (reply.status === 200) return vectorsOf(reply, inputs.length, name);
    const [first = ""] = inputs;
    if (!isTooLong(reply) || (inputs.length === 1 && first.length <= SHORTEST_INPUT))
      throw refusal(reply, name, apiKey);
    if (inputs.length === 1) return embedBatch([startOf(first, Math.floor(first.length * 0.6))], signal);
    // Servers do not say which input was too long, and the others must stay whole.
    const vectors: Float32Array[] = [];
    for (const input of inputs) vectors.push(...(await embedBatch([input], signal)));
    return vectors;
  }

  return embedderFrom(options, {}, embedBatch);
}

/** llama.cpp says so with status 500 or 400, by which of its limits was passed. */
function isTooLong({ status, body }: Reply): boolean {
  return status === 413 || ([400, 422, 500].includes(status) && TOO_LONG.test(body.slice(0, 2000)));
}

function isPassing(reply: Reply): boolean {
  return [408, 429, 500, 502, 503, 504].includes(reply.status) && !isTooLong(reply);
}

function refusal(reply: Reply, name: string, apiKey: string | undefined): SemanticError {
  const { status, body } = reply;
  const error = fieldOf(parseJson(body), "error");
  const said = [fieldOf(error, "message"), error, body].find((value) => typeof value === "string");
  const detail = quoted(reply.headers.location ? `moved to ${reply.headers.location}` : said, apiKey);
  let remedy = "";
  if (status >= 300 && status < 400) remedy = " Redirects are not followed: set the final URL.";
  else if (status === 401 || status === 403) remedy = " Check the API key.";
  else if (status === 404) remedy = " Check the URL and the model's name.";
  const code = isPassing(reply) ? "embedder_unavailable" : "embedder_failed";
  return new SemanticError(code, `${name} answered ${status}${detail && ` (${detail})`}.${remedy}`);
}

function vectorsOf(reply: Reply, count: number, name: string): Float32Array[] {
  const data = fieldOf(parseJson(reply.body), "data");
  const items: unknown[] = Array.isArray(data) && data.length === count ? data : [];
  const byIndex = new Map(items.map((item, i) => [fieldOf(item, "index") ?? i, fieldOf(item, "embedding")]));
  return Array.from({ length: count }, (_, i) => {
    const embedding = byIndex.get(i);
    if (Array.isArray(embedding) && embedding.every((value) => typeof value === "number"))
      return new Float32Array(embedding);
    throw new SemanticError(
      "embedder_failed",
      `${name} did not answer with one vector for each of ${count} texts. Is it an OpenAI-compatible endpoint?`,
    );
  });
}
