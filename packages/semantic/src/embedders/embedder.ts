import { SemanticError } from "../error.js";
import { wholeNumber } from "../options.js";

/** Lets a caller give up. */
export interface CallOptions {
  /** When it aborts, the call rejects with its reason. */
  signal?: AbortSignal | undefined;
}

/** Turns text into vectors. Failures are `SemanticError`s. */
export interface Embedder {
  /** Names the model and its prefixes. Vectors are comparable only under one id: pass it to a store as `model`. */
  readonly id: string;
  /** The vector of a question. */
  embedQuery(text: string, options?: CallOptions): Promise<Float32Array>;
  /** The vector of each text, in order. A text too long for the model is embedded by its start. */
  embedDocuments(texts: readonly string[], options?: CallOptions): Promise<Float32Array[]>;
}

/** What every embedder takes. */
export interface EmbedderOptions {
  /** The model's name. */
  model: string;
  /** Put before each question, for models trained so, such as `query: `. Default: none. */
  queryPrefix?: string | undefined;
  /** Put before each document, such as `passage: `. Default: none. */
  documentPrefix?: string | undefined;
  /** How many texts go to the model at once. Default: 32. */
  batchSize?: number | undefined;
  /** How many characters of each text are used. Default: 2,000, which is about 500 tokens. */
  maxChars?: number | undefined;
}

/**
 * Adds prefixes, the length limit and batching to a function that embeds one batch.
 *
 * @param settings - Anything else that changes the vectors, for the id.
 */
export function embedderFrom(
  options: EmbedderOptions,
  settings: Readonly<Record<string, string | undefined>>,
  embedBatch: (inputs: string[], signal: AbortSignal | undefined) => Promise<Float32Array[]>,
): Embedder {
  const { model, queryPrefix = "", documentPrefix = "" } = options;
  if (!model) throw new SemanticError("invalid_option", "The embedder needs the name of a model.");
  const batchSize = wholeNumber("batchSize", options.batchSize ?? 32);
  const maxChars = wholeNumber("maxChars", options.maxChars ?? 2000);
  const details = Object.entries({ query: queryPrefix, document: documentPrefix, ...settings })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`);

  async function embed(prefix: string, texts: readonly string[], signal: AbortSignal | undefined) {
    const vectors: Float32Array[] = [];
    for (let at = 0; at < texts.length; at += batchSize) {
      signal?.throwIfAborted();
      // Servers refuse an input that has no tokens.
      const inputs = texts
        .slice(at, at + batchSize)
        .map((text) => prefix + (startOf(text.trimStart(), maxChars) || "."));
      for (const vector of await embedBatch(inputs, signal)) vectors.push(vector);
    }
    const usable = (vector: Float32Array) =>
      vector.length === vectors[0]?.length &&
      vector.every(Number.isFinite) &&
      vector.some((value) => value !== 0);
    if (vectors.length === texts.length && vectors.every(usable)) return vectors;
    throw new SemanticError(
      "embedder_failed",
      `The model ${model} gave vectors that are empty, not finite or of unequal size. Is it an embedding model?`,
    );
  }

  return {
    id: [model, ...details].join(" "),
    async embedQuery(text, { signal } = {}) {
      const [vector = new Float32Array()] = await embed(queryPrefix, [text], signal);
      return vector;
    },
    embedDocuments: (texts, { signal } = {}) => embed(documentPrefix, texts, signal),
  };
}

/** The start of a text, without the lone surrogates that JSON parsers refuse. */
export function startOf(text: string, length: number): string {
  return text
    .slice(0, length)
    .replace(/[\ud800-\udbff]$/, "")
    .toWellFormed();
}
