import type { Memory, SearchOptions, SearchResult } from "@backtrail/memory";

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

/** All that a memory tells of its history: every session, sub-agent and turn, and the replies to these queries. */
export async function portraitOf(memory: Memory, queries: string[] = []) {
  const sessions = await memory.sessions({ limit: Infinity });
  const opened = [];
  for (const { sessionId } of sessions) {
    const overview = await memory.context(sessionId);
    opened.push(overview);
    for (const { ref } of overview.turns) opened.push(await memory.context(ref));
    for (const { agentId } of overview.agents) {
      const agent = await memory.context(sessionId, { agent: agentId });
      opened.push(agent);
      for (const { ref } of agent.overview.turns) opened.push(await memory.context(ref));
    }
  }
  const replies = [];
  for (const query of queries) {
    const reply = await memory.search(query, { limit: 100 });
    // Hits of one score, session and second come in the order in which their files were read.
    for (const { hits } of reply.results)
      hits.sort((a, b) => b.score - a.score || a.ref.localeCompare(b.ref));
    replies.push(reply);
  }
  return { sessions, opened, replies };
}

/** The prompts of a session's turns, in order. */
export const promptsOf = async (memory: Memory, session: string) =>
  (await memory.context(session)).turns.map(({ userMessage }) => userMessage);
