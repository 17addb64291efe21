import type { QdrantClient } from "@qdrant/js-client-rest";
import { quoted, SemanticError, systemCodeOf } from "../../error.js";
import { fieldOf } from "../../json.js";
import { headerSafeKey, serverUrl, wholeNumber } from "../../options.js";
import { untilAborted } from "../../waiting.js";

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
    const status = fieldOf(cause, "status");
    if (typeof status !== "number") {
      const inner = fieldOf(cause, "cause") ?? cause;
      const message = `${name} did not answer (${quoted(inner, apiKey) || systemCodeOf(inner)}). Check that it is running.`;
      return new SemanticError("vector_store_unavailable", message, { cause });
    }
    const said = fieldOf(fieldOf(fieldOf(cause, "data"), "status"), "error") ?? cause;
    let remedy = "";
    if (status === 401 || status === 403) remedy = " Check the API key.";
    else if (status < 400) remedy = " Redirects are not followed: set the final URL.";
    const code = status === 429 || status >= 502 ? "vector_store_unavailable" : "vector_store_failed";
    return new SemanticError(code, `${name} answered ${status} (${quoted(said, apiKey)}).${remedy}`, {
      cause,
    });
  }

  return {
    name,
    async call(request, signal, tolerated) {
      signal?.throwIfAborted();
      const stop = new AbortController();
      const timer = setTimeout(() => stop.abort(new Error(`no answer within ${timeoutMs} ms`)), timeoutMs);
      try {
        const { data } = await untilAborted(
          request(api, { signal: stop.signal, redirect: "manual" }),
          signal,
        );
        if (fieldOf(data, "result") !== undefined) return data.result;
      } catch (cause) {
        stop.abort();
        signal?.throwIfAborted();
        if (tolerated !== undefined && fieldOf(cause, "status") === tolerated) return undefined;
        throw failure(cause);
      } finally {
        clearTimeout(timer);
      }
      throw new SemanticError("vector_store_failed", `${name} did not answer as Qdrant does. Check the URL.`);
    },
  };
}
