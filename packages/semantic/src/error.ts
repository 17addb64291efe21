/**
 * A failure of an embedder or a vector store. Its message names the cause. An aborted call rejects with its
 * signal's reason instead.
 */
export class SemanticError extends Error {
  override readonly name = "SemanticError";
  /**
   * A stable name for programs. Later releases add more.
   *
   * - `invalid_option`, `invalid_point`: the caller's input was refused, and nothing changed.
   * - `embedder_unavailable`: down, overloaded or too slow. Trying later may help.
   * - `embedder_failed`: it refused the request, or its answer or model is unusable.
   * - `embedder_not_installed`: Transformers.js is missing.
   * - `vector_store_mismatch`: the store holds vectors of another model or size.
   * - `vector_store_unavailable`: down, too slow, or busy with another writer.
   * - `vector_store_damaged`: its files are incomplete. Reset it and embed again.
   * - `vector_store_failed`: anything else, such as a full disk or a wrong API key.
   */
  readonly code: string;

  constructor(code: string, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** What another program said, as one short line that is safe to print and does not repeat the API key. */
export function quoted(said: unknown, apiKey?: string): string {
  const text = said instanceof Error ? said.message : String(said);
  return (apiKey ? text.replaceAll(apiKey, "[API key]") : text)
    .slice(0, 400)
    .replace(/[^!-~\u00a1-\uffff]+/g, " ")
    .trim()
    .toWellFormed();
}

/** The system's code of an error, such as `ENOENT`. */
export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
