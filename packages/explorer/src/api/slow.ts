/** The reads that take long. It imports nothing, so that the page can use it too. */
export const SLOW_READS = [
  "decisions",
  "fix",
  "maneuvers",
  "why",
  "cooccurrence",
  "graph/search",
  "graph/neighbors",
] as const;
