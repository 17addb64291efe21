import type { Kind } from "../tables/kinds.js";

/** One set of defaults for every kind of history. docs/ranking.md says what each is for. */
export const WEIGHTS = {
  k1: 0.9,
  b: 0.75,
  /** A part counts as at least this long, against the average: "ok, fix the cache" says no more for being short. */
  shortest: 0.8,
  kind: {
    prompt: 1,
    plan: 1,
    task: 0.8,
    reply: 0.8,
    thinking: 0.65,
    summary: 0.45,
    event: 1,
    wiki: 1,
    toolInput: 0.5,
    toolResult: 0.5,
  } satisfies Record<Kind, number>,
  abandoned: 0.5,
  /** How much a word of tool traffic counts towards its session, against a word of talk. */
  toolShare: 0.1,
  /** BM25 of whole sessions. A subject comes up again and again, and a long session holds any word by chance. */
  sessionK1: 2,
  sessionB: 1,
  /** Factors for the whole score of a part, by its session. */
  automated: 0.3,
  currentProject: 1.15,

  vagueWord: 0.3,
  dateWord: 0.6,
  exactSpelling: 0.7,
  wordOfSequence: 0.7,
  fileOfPath: 0.5,
  joinedPair: 1,
  typedApart: 1,
  synonym: 0.7,
  /** How fully a synonym holds its clause. */
  synonymCredit: 0.5,
  negation: 1,

  session: 0.7,
  period: 1,
  recency: 0.03,
  coverage: 0.6,
  proximity: 0.3,
  /** For the share of the query that stands within `passageWidth` words. */
  passage: 0.6,
  passageWidth: 30,
  turn: 0.5,
  /** For how well the best turn nearby matches. */
  neighbours: 0.2,
  /** For the words that a turn lacks and an earlier or a later one holds. An answer leans on its question. */
  earlierTurn: 0.6,
  laterTurn: 0.4,
  /** A turn that is two away, against the next one. */
  secondTurn: 0.7,
};
