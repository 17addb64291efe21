export {
  type Author,
  authorsOfFile,
  authorsOfOwnCommit,
  authorsOfRef,
  COMMIT_HASH,
  chainsOf,
  commitsOf,
  distinctAuthors,
  newestFirst,
  RECENT_CHANGES,
} from "./stored/authors.js";
export { commonFields, described } from "./stored/excerpt.js";
export { graphFile, graphPlaybook, graphSize, graphTimeline } from "./stored/history.js";
export { graphNeighbors } from "./stored/neighbors.js";
export { linkOnce, relink } from "./stored/relink.js";
export { graphSearch } from "./stored/search.js";
export type { GraphReader, GraphSource, GraphWriter, Named } from "./stored/store.js";
