import type { Kind } from "../tables/kinds.js";

/** One set of defaults for every kind of history. docs/ranking.md says what each is for. */
export const WEIGHTS = {
  k1: 1.2,
  b: 0.75,
  kind: {
    prompt: 1,
    reply: 0.8,
    thinking: 0.65,
    summary: 0.45,
    event: 1,
    toolInput: 0.6,
    toolResult: 0.6,
  } satisfies Record<Kind, number>,
  abandoned: 0.5,
  /** How much a word of tool traffic counts towards its session, against a word of talk. */
  toolShare: 0.2,
  exactSpelling: 0.7,
  wordOfSequence: 0.5,
  fileOfPath: 0.5,
  joinedPair: 1,
  session: 0.3,
  turn: 0.5,
  neighbours: 0.5,
  proximity: 0.3,
  period: 0.5,
  recency: 0.03,
};
if (process.env.BT_W)
  Object.assign(WEIGHTS, JSON.parse(process.env.BT_W), {
    kind: { ...WEIGHTS.kind, ...JSON.parse(process.env.BT_W).kind },
  });
