import type { Memory, SearchOptions, SearchResult } from "../../src/index.js";

/** A reply's hits, the best first, each with its session's id. */
export const hitsOf = ({ results }: SearchResult) =>
  results
    .flatMap(({ sessionId, hits }) => hits.map((hit) => ({ sessionId, ...hit })))
    .sort((a, b) => b.score - a.score);

export const find = async (memory: Memory, query: string, options: SearchOptions = {}) =>
  hitsOf(await memory.search(query, { limit: 100, ...options }));

/** Every place that matches, as `<session>/<location>` in alphabetical order. Hits folded into another count too. */
export async function placesOf(memory: Memory, query: string, options: SearchOptions = {}) {
  const refs = (await find(memory, query, options)).flatMap(({ ref, duplicates = [] }) => [
    ref,
    ...duplicates,
  ]);
  return refs.map((ref) => decodeURIComponent(ref.replace(/^backtrail:\/\/|#.*$/g, ""))).sort();
}

/** The ids of the sessions that match, in alphabetical order. */
export const sessionsWith = async (memory: Memory, query: string, options: SearchOptions = {}) => [
  ...new Set((await placesOf(memory, query, options)).map((place) => place.split("/")[0])),
];
