export {
  createVectorIndex,
  type VectorIndex,
  type VectorItem,
  type VectorSearchOptions,
} from "./vector-index.js";
