import type { QdrantClient } from "@qdrant/js-client-rest";
import { quoted, SemanticError, systemCodeOf } from "../../error.js";
import { fieldOf } from "../../json.js";
import { headerSafeKey, serverUrl, wholeNumber } from "../../options.js";
import { pause, retryDelay, untilAborted } from "../../waiting.js";

const RETRIES = 3;
/** The server is there, and asks for patience. All our requests can safely be sent twice. */
const BUSY = [429, 502, 503, 504];
/** The server closed a connection that was kept alive. */
const DROPPED = ["UND_ERR_SOCKET", "ECONNRESET", "EPIPE"];

/** The client's generated API. Unlike its convenience methods, it can be given a signal. */
type Api = ReturnType<QdrantClient["api"]>;

/** One Qdrant server. */
export interface Connection {
  /** For messages. */
  name: string;
  /**
   * Makes one request, and gives its result.
   *
   * @param tolerated - A status that gives `undefined` instead of an error.
   */
  call<T>(
    request: (api: Api, init: RequestInit) => Promise<{ data: { result?: T } }>,
    signal: AbortSignal | undefined,
    tolerated?: number,
  ): Promise<T | undefined>;
}

/** Loads the official client. Nothing is sent yet. */
export async function connect(options: {
  url: string;
  apiKey?: string | undefined;
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
}): Promise<Connection> {
  const url = serverUrl("Qdrant's url", options.url, "http://localhost:6333");
  const apiKey = headerSafeKey(options.apiKey);
  const timeoutMs = wholeNumber("timeoutMs", options.timeoutMs ?? 30_000);
  const prefix = url.pathname.replace(/\/+$/, "");
  const name = `Qdrant at ${url.origin}${prefix}`;
  const { QdrantClient } = await untilAborted(import("@qdrant/js-client-rest"), options.signal);
  const api = new QdrantClient({
    url: url.origin,
    prefix,
    // The URL means what it says: the client would add port 6333.
    port: null,
    // The `apiKey` option and the version check both print warnings.
    headers: apiKey ? { "api-key": apiKey } : {},
    checkCompatibility: false,
    // The client's own time-out would replace the caller's signal.
    timeout: Infinity,
  }).api();

  function failure(cause: unknown): SemanticError {
    const status = statusOf(cause);
    if (status === undefined) {
      const inner = fieldOf(cause, "cause") ?? cause;
      const message = `${name} did not answer (${quoted(inner, apiKey) || systemCodeOf(inner)}). Check that it is running.`;
      return new SemanticError("vector_store_unavailable", message, { cause });
    }
    const said = fieldOf(fieldOf(fieldOf(cause, "data"), "status"), "error") ?? cause;
    let remedy = "";
    if (status === 401 || status === 403) remedy = " Check the API key.";
    else if (status < 400) remedy = " Redirects are not followed: set the final URL.";
    else if (BUSY.includes(status)) remedy = " It is busy, or limits its requests. Try again later.";
    const code = status === 429 || status >= 502 ? "vector_store_unavailable" : "vector_store_failed";
    return new SemanticError(code, `${name} answered ${status} (${quoted(said, apiKey)}).${remedy}`, {
      cause,
    });
  }

  async function attempt<T>(
    request: (api: Api, init: RequestInit) => Promise<T>,
    signal: AbortSignal | undefined,
  ): Promise<T> {
    signal?.throwIfAborted();
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(new Error(`no answer within ${timeoutMs} ms`)), timeoutMs);
    try {
      // The client's dispatcher comes from its own copy of undici, which the `fetch` of Node 26 cannot use.
      const init = { signal: stop.signal, redirect: "manual", dispatcher: undefined } as const;
      return await untilAborted(request(api, init), signal);
    } catch (error) {
      stop.abort();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  return {
    name,
    async call(request, signal, tolerated) {
      for (let tries = 0; ; tries++) {
        try {
          const { data } = await attempt(request, signal);
          if (fieldOf(data, "result") !== undefined) return data.result;
          break;
        } catch (cause) {
          signal?.throwIfAborted();
          const status = statusOf(cause);
          if (tolerated !== undefined && status === tolerated) return undefined;
          const isPassing =
            BUSY.includes(status ?? 0) || DROPPED.includes(systemCodeOf(fieldOf(cause, "cause")) ?? "");
          if (tries === RETRIES || !isPassing) throw failure(cause);
          await pause(retryDelay(tries, retryAfterOf(cause)), signal);
        }
      }
      throw new SemanticError("vector_store_failed", `${name} did not answer as Qdrant does. Check the URL.`);
    },
  };
}

/** The client turns a 429 that has `Retry-After` into errors of its own, which have no status. */
function statusOf(error: unknown): number | undefined {
  const status = fieldOf(error, "status");
  if (typeof status === "number") return status;
  const isDated = String(fieldOf(error, "message")).startsWith("Invalid retryAfter");
  return isDated || fieldOf(error, "retry_after") !== undefined ? 429 : undefined;
}

/** Of a 429's header the client keeps only the first digit, so a longer wait may take several tries. */
function retryAfterOf(error: unknown): string {
  const headers = fieldOf(error, "headers");
  return String(headers instanceof Headers ? headers.get("retry-after") : fieldOf(error, "retry_after"));
}
