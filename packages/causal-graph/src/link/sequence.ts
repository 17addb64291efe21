import type { Edge } from "../model.js";
import { edgeBetween, firstFew } from "./edge.js";
import type { Analyzed, Lookback } from "./lookback.js";
import { commonSubject } from "./subject.js";
import { keywordTest } from "./words.js";

const WORK = ["bugfix", "feature", "refactor", "change"];
/** The types that each type can lead to. */
const FOLLOWERS = new Map([
  ["discovery", ["decision", ...WORK]],
  ["decision", WORK],
]);

/** The causes that the source knows of, and the observation just before if the two share a subject. */
export function ledTo(entry: Analyzed, lookback: Lookback): Edge[] {
  const { observation } = entry;
  const { causes = [], sessionId, agentId } = observation;
  const known = causes.flatMap(({ id, evidence: text, confidence = 1 }) => {
    const cause = lookback.find(id);
    return cause ? edgeBetween(cause, "led_to", observation, { text, witness: observation, confidence }) : [];
  });
  if (sessionId === undefined) return known;

  const earlier = lookback.latest("session", sessionId);
  for (const { observation: cause } of earlier) {
    if (cause.leadsTo !== observation.id) continue;
    const grounds = { text: "It was settled in this turn", witness: cause, confidence: 0.9 };
    known.push(edgeBetween(cause, "led_to", observation, grounds));
  }
  const previous = earlier.findLast(({ observation: each }) => each.agentId === agentId && !each.leadsTo);
  if (!previous || !FOLLOWERS.get(previous.observation.type)?.includes(observation.type)) return known;
  if (causes.some(({ id }) => id === previous.observation.id)) return known;
  const grounds = commonGround(previous, entry);
  if (!grounds) return known;
  return [
    ...known,
    edgeBetween(previous.observation, "led_to", observation, { ...grounds, witness: observation }),
  ];
}

function commonGround(earlier: Analyzed, later: Analyzed): { text: string; confidence: number } | undefined {
  const seen = new Set(earlier.files);
  const files = later.observation.filesModified?.filter((path) => seen.has(path)) ?? [];
  if (files.length > 0) return { text: `The next step changed ${firstFew(files)}`, confidence: 0.8 };

  // A reply ranges widely, so of a guessed observation only the heading counts.
  if (earlier.observation.isGuessed) {
    const subject = commonSubject(earlier, later);
    return subject ? { text: `The next step, on the same subject: ${subject}`, confidence: 0.6 } : undefined;
  }
  const words = [...new Map([...earlier.heading, ...later.heading])];
  const shared = openingWith(later, openingWith(earlier, words)).map(([, word]) => word);
  if (shared.length < 2) return undefined;
  return { text: `The next step, on the same subject: ${firstFew(shared)}`, confidence: 0.6 };
}

/** Those of these keywords that are in an observation's heading or at the start of its text. */
function openingWith({ heading, text }: Analyzed, words: [stem: string, word: string][]): [string, string][] {
  const has = keywordTest(text.slice(0, 400));
  return words.filter(([stem]) => heading.has(stem) || has(stem));
}
