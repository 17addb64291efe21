export { BUNDLE_FORMAT, bundleOf } from "./bundle.js";
export type { ImportTarget } from "./gate.js";
export { importStreams } from "./import.js";
export { readBundle } from "./read-bundle.js";
export { type Chunk, contentOf, generationsOf, redacted, type Stream } from "./stream.js";
