export type { CallOptions, Embedder, EmbedderOptions } from "./embedders/embedder.js";
export { createHttpEmbedder, type HttpEmbedderOptions } from "./embedders/http.js";
export { createTransformersEmbedder, type TransformersEmbedderOptions } from "./embedders/transformers.js";
export { SemanticError } from "./error.js";
export {
  type FileStore,
  type FileStoreOptions,
  openFileStore,
} from "./stores/file/store.js";
export { openMemoryStore } from "./stores/memory.js";
export { openQdrantStore, type QdrantStoreOptions } from "./stores/qdrant/store.js";
export type {
  Neighbour,
  Payload,
  Point,
  QueryOptions,
  VectorFilter,
  VectorSpace,
  VectorStore,
} from "./stores/store.js";
