import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { quoted, SemanticError } from "../error.js";
import { fieldOf } from "../json.js";
import { untilAborted } from "../waiting.js";
import { type Embedder, type EmbedderOptions, embedderFrom } from "./embedder.js";

/** Options of {@link createTransformersEmbedder}. */
export interface TransformersEmbedderOptions extends EmbedderOptions {
  /** A name on the Hugging Face hub, downloaded on first use, or a folder: an absolute path, or one that starts with a dot. */
  model: string;
  /** How the tokens' vectors become one. The model's card says which it needs. Default: `mean`. */
  pooling?: "mean" | "cls" | "last_token" | undefined;
  /** Which of the model's weight files to load, such as `q8`. Default: `fp32`. */
  dtype?: string | undefined;
  /** Where downloaded models are kept. Default: inside the Transformers.js package. */
  cacheDir?: string | undefined;
  /** The folder in which `npm install @huggingface/transformers` was run. Default: wherever this package is installed. */
  installDir?: string | undefined;
}

/** The little of Transformers.js that is used here. Its own types are absent unless it is installed. */
type Extractor = (texts: string[], options: object) => Promise<{ data: ArrayLike<number> }>;
type Pipeline = (task: string, model: string, options: object) => Promise<Extractor>;

const PACKAGE = "@huggingface/transformers";

/**
 * An embedder that runs an ONNX model in this process. It needs `@huggingface/transformers`, which is large and
 * is not installed with this package. The library and the model are loaded by the first call.
 */
export function createTransformersEmbedder(options: TransformersEmbedderOptions): Embedder {
  const { pooling = "mean", dtype = "fp32" } = options;
  let loading: Promise<Extractor> | undefined;

  async function embedBatch(inputs: string[]): Promise<Float32Array[]> {
    loading ??= loadExtractor(options, dtype).catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    const extract = await loading;
    const { data } = await extract(inputs, { pooling, normalize: true }).catch((cause: unknown) => {
      throw new SemanticError("embedder_failed", `The model ${options.model} failed: ${quoted(cause)}`, {
        cause,
      });
    });
    const all = Float32Array.from(data);
    const size = all.length / inputs.length;
    return inputs.map((_, i) => all.slice(i * size, (i + 1) * size));
  }

  return embedderFrom(options, { pooling, dtype }, (inputs, signal) =>
    untilAborted(embedBatch(inputs), signal),
  );
}

async function loadExtractor(options: TransformersEmbedderOptions, dtype: string): Promise<Extractor> {
  const isFolder = isAbsolute(options.model) || options.model.startsWith(".");
  const model = isFolder ? resolve(options.model) : options.model;
  const pipeline = await loadPipeline(options.installDir);
  if (isFolder && !existsSync(join(model, "config.json")))
    throw new SemanticError("embedder_failed", `${model} is not a model's folder: it has no config.json.`);
  try {
    return await pipeline("feature-extraction", model, {
      dtype,
      local_files_only: isFolder,
      cache_dir: options.cacheDir,
    });
  } catch (cause) {
    throw new SemanticError("embedder_failed", `Could not load the model ${model}: ${quoted(cause)}`, {
      cause,
    });
  }
}

async function loadPipeline(installDir: string | undefined): Promise<Pipeline> {
  const { createRequire } = await import("node:module");
  // Resolved at run time, so that no bundler tries to include it.
  const load = createRequire(installDir ? join(resolve(installDir), "package.json") : import.meta.url);
  try {
    load.resolve(PACKAGE);
  } catch (cause) {
    const remedy = `Run "npm install ${PACKAGE}"${installDir ? ` in ${installDir}` : ""}.`;
    throw new SemanticError("embedder_not_installed", `Transformers.js is not installed. ${remedy}`, {
      cause,
    });
  }
  try {
    return fieldOf(load(PACKAGE), "pipeline") as Pipeline;
  } catch (cause) {
    throw new SemanticError("embedder_failed", `Could not load Transformers.js: ${quoted(cause)}`, { cause });
  }
}
