import { join } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import {
  createHttpEmbedder,
  createTransformersEmbedder,
  type Embedder,
  openQdrantStore,
  SemanticError,
  type VectorStore,
} from "@backtrail/semantic";
import * as z from "zod/mini";
import type { Settings } from "../../core/settings.js";
import { openLocalStore } from "./local-store.js";

const name = z.string().check(z.minLength(1));
const count = z.int().check(z.positive());
const shared = {
  model: name,
  queryPrefix: z.optional(z.string()),
  documentPrefix: z.optional(z.string()),
  batchSize: z.optional(count),
  maxChars: z.optional(count),
  weight: z.optional(z.number().check(z.positive())),
  qdrant: z.optional(
    z.strictObject({ url: name, collection: z.optional(name), apiKeyEnv: z.optional(name) }),
  ),
};
const httpSchema = z.strictObject({
  ...shared,
  type: z.optional(z.literal("openai")),
  url: name,
  apiKeyEnv: z.optional(name),
  timeoutMs: z.optional(count),
  retries: z.optional(z.int().check(z.nonnegative())),
});
const transformersSchema = z.strictObject({
  ...shared,
  type: z.literal("transformers"),
  pooling: z.optional(z.enum(["mean", "cls", "last_token"])),
  dtype: z.optional(name),
  installDir: z.optional(name),
});

/** The embedder and the vector store that config.json names. */
export interface Semantics {
  embedder: Embedder;
  /** Of the vector list in the fusion, against 1 for the keyword list. */
  weight: number;
  /** Other machines write to the store too. */
  isShared: boolean;
  /** A model in this process has to be loaded first, which no deadline should cut short. */
  isInProcess: boolean;
  openStore(
    dimensions: number,
    options: { reset?: boolean; signal?: AbortSignal; isLongLived?: boolean },
  ): Promise<VectorStore>;
}

/** Kept for as long as the settings hold, since a model in this process takes long to load. */
const opened = new WeakMap<Settings, Semantics>();

export function semanticsOf(settings: Settings): Semantics {
  const semantics = opened.get(settings) ?? openSemantics(settings);
  opened.set(settings, semantics);
  return semantics;
}

function openSemantics(settings: Settings): Semantics {
  const { config, env, paths } = settings;
  if (!config.embedder) {
    throw new BacktrailError(
      "no_embedder",
      `No embedder is set. Add one to ${paths.config}, such as {"embedder": {"url": "http://localhost:11434/v1", "model": "nomic-embed-text"}}.`,
    );
  }
  const invalid = (cause: string) => new BacktrailError("invalid_config", `${paths.config}: ${cause}`);
  const parsed = (config.embedder.type === "transformers" ? transformersSchema : httpSchema).safeParse(
    config.embedder,
  );
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    const cause =
      issue?.code === "unrecognized_keys"
        ? `has the unknown key "${issue.keys[0]}"`
        : "is missing or not valid";
    throw invalid(`${["embedder", ...(issue?.path ?? [])].join(".")} ${cause}.`);
  }
  const { weight = 1, qdrant, ...options } = parsed.data;
  const keyIn = (variable: string | undefined) => {
    if (variable === undefined || env[variable]) return variable && env[variable];
    throw new BacktrailError(
      "no_api_key",
      `The variable ${variable}, which ${paths.config} names for an API key, is not set.`,
    );
  };
  const qdrantKey = keyIn(qdrant?.apiKeyEnv);
  let embedder: Embedder;
  try {
    embedder =
      options.type === "transformers"
        ? createTransformersEmbedder({ ...options, cacheDir: join(paths.state, "models") })
        : createHttpEmbedder({ ...options, apiKey: keyIn(options.apiKeyEnv) });
  } catch (error) {
    throw error instanceof BacktrailError ? error : invalid((error as Error).message);
  }
  return {
    embedder,
    weight,
    isShared: qdrant !== undefined,
    isInProcess: options.type === "transformers",
    openStore: (dimensions, { reset, signal, isLongLived }) =>
      qdrant
        ? openQdrantStore({
            ...qdrant,
            apiKey: qdrantKey,
            model: embedder.id,
            dimensions,
            reset,
            signal,
          })
        : openLocalStore(settings, { model: embedder.id, dimensions }, { reset, isLongLived }),
  };
}

/** Gives an embedder's or vector store's error the type that all of ours have. */
export function asOurError(error: unknown): unknown {
  if (!(error instanceof SemanticError)) return error;
  const needsReset = error.code === "vector_store_mismatch" || error.code === "vector_store_damaged";
  const remedy = needsReset ? " `backtrail embed --reset` does that." : "";
  return new BacktrailError(error.code, error.message + remedy, { cause: error });
}
