import { type Edge, filesOf } from "../model.js";
import { edgeBetween, listed } from "./edge.js";
import type { Entry, Shelves } from "./shelves.js";
import { keywordsOf } from "./words.js";

const WORK = ["bugfix", "feature", "refactor", "change"];
/** The types that each type can lead to. */
const FOLLOWERS = new Map([
  ["discovery", ["decision", ...WORK]],
  ["decision", WORK],
]);

/** The causes that the source knows of, and the observation just before if the two share a subject. */
export function ledTo(entry: Entry, shelves: Shelves): Edge[] {
  const { observation } = entry;
  const { causes = [], sessionId, agentId } = observation;
  const known = causes.flatMap(({ id, evidence: text, confidence = 1 }) => {
    const cause = shelves.find(id);
    return cause ? edgeBetween(cause, "led_to", observation, { text, witness: observation, confidence }) : [];
  });
  if (sessionId === undefined) return known;

  const previous = shelves
    .latest("session", sessionId)
    .findLast((each) => each.observation.agentId === agentId);
  if (!previous || !FOLLOWERS.get(previous.observation.type)?.includes(observation.type)) return known;
  if (causes.some(({ id }) => id === previous.observation.id)) return known;
  const grounds = commonGround(previous, entry);
  if (!grounds) return known;
  return [
    ...known,
    edgeBetween(previous.observation, "led_to", observation, { ...grounds, witness: observation }),
  ];
}

function commonGround(earlier: Entry, later: Entry): { text: string; confidence: number } | undefined {
  const seen = new Set(filesOf(earlier.observation));
  const files = later.observation.filesModified?.filter((path) => seen.has(path)) ?? [];
  if (files.length > 0) return { text: `The next step changed ${listed(files)}`, confidence: 0.8 };

  const opening = (entry: Entry) => keywordsOf(entry.text.slice(0, 400));
  const [before, after] = [opening(earlier), opening(later)];
  const words = [...new Map([...earlier.heading, ...later.heading])]
    .filter(
      ([stem]) =>
        (earlier.heading.has(stem) || before.has(stem)) && (later.heading.has(stem) || after.has(stem)),
    )
    .map(([, word]) => word);
  if (words.length < 2) return undefined;
  return { text: `The next step, on the same subject: ${listed(words)}`, confidence: 0.6 };
}
