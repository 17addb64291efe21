import { type Word, wordsOf } from "@backtrail/ranking";
import { claimIn } from "./own-words.js";

/** Words that two wordings of one choice may differ in. "Before", "off" and "only" tell choices apart, so they count. */
const GLUE =
  /^(?:an?|the|our|each|every|per|of|for|in|at|to|by|with|as|and|is|are|be|it|we|will|let|us(?:e|ing)|go(?:ing)?|switch(?:ing)?)$/i;
const UNDOES =
  /\b(?:never|not?|without|(?:stop|avoid|drop|remov|delet|disabl|skip|revert|deprecat)\w*)\b|n['’]t\b/i;
/** The side of a choice that is left, or that comes second. */
const OTHER_SIDE =
  /\b(?:instead of|rather than|in place of|from|over|(?<=, )not) (.+?)(?= (?:to|for|in|with)\b|[,;]|$)/i;
const CIRCUMSTANCE = /(?:, \w+)?,? now that .*/i;
const OPPOSITES = [
  ["before", "after"],
  ["on", "off"],
  ["up", "down"],
  ["over", "under"],
  ["first", "last"],
  ["with", "without"],
];
const FEWEST_SHARED = 3;

/**
 * Whether a later sentence says what an earlier one chose, and nothing else. It may leave details out and reorder a
 * little. A word of its own could name another choice, so it may have one only where that displaces nothing.
 */
export function restates(later: string, earlier: string): boolean {
  const [now, before] = [partsOf(later), partsOf(earlier)];
  if (now.undoes !== before.undoes) return false;
  if (now.left.length > 0 && before.left.length > 0 && now.left.join() !== before.left.join()) return false;
  if (givesUp(now, before) || givesUp(before, now)) return false;
  const known = new Set(before.words.map(({ stem }) => stem));
  const isSpelledOut = ({ text }: Word) => {
    const pieces = stemsOf(wordsIn(spaced(text)));
    return pieces.length > 1 && pieces.every((stem) => known.has(stem));
  };
  const own = now.words.flatMap((word, at) => {
    const isKnown = at < now.head.length ? before.head.includes(word.stem) : known.has(word.stem);
    return isKnown || isSpelledOut(word) ? [] : at;
  });
  if (own.length > 1 || !own.every((at) => isSlippedIn(now.words, at, before.words))) return false;
  const places = placesOf(now, before);
  const shared = places.length + Math.min(now.left.length, before.left.length, 1);
  return shared >= Math.max(FEWEST_SHARED, new Set(before.head).size * 0.6) && !isSwapped(places);
}

/** Whether two sentences with the same telling words differ all the same, by one small word or by their order. */
export function areOpposed(one: string, other: string): boolean {
  const [a = [], b = []] = [one, other].map((text) => text.toLowerCase().split(/\W+/));
  const trades = (from = "", to = "") =>
    a.includes(from) && !b.includes(from) && b.includes(to) && !a.includes(to);
  if (OPPOSITES.some(([x, y]) => trades(x, y) || trades(y, x))) return true;
  return isSwapped(placesOf(partsOf(one), partsOf(other)));
}

/** An identifier as the words that it is made of. */
export function spaced(text: string): string {
  return text.replace(/(?<=\p{Ll})(?=\p{Lu})|[_.](?=\p{L})/gu, " ");
}

function partsOf(summary: string) {
  const claim = claimIn(summary.split(" — context: ", 1)[0] ?? "").replace(CIRCUMSTANCE, "");
  const [clause = ""] = claim.split(/[,;] (?!not\b)| — /, 1);
  const head = clause.replace(OTHER_SIDE, "");
  return {
    head: stemsOf(wordsIn(head)),
    words: wordsIn(head + claim.slice(clause.length)),
    left: stemsOf(wordsIn(OTHER_SIDE.exec(clause)?.[1] ?? "")),
    undoes: UNDOES.test(head),
  };
}

type Parts = ReturnType<typeof partsOf>;

const givesUp = (one: Parts, other: Parts) =>
  one.left.some((stem) => other.head.includes(stem) && !one.head.includes(stem));

/** Where the words that both have stand in the other, in the order of the one. */
const placesOf = (one: Parts, other: Parts) =>
  [...new Set(one.head)].map((stem) => other.head.indexOf(stem)).filter((at) => at >= 0);

// The stemmer keeps "shelves" apart from "shelf".
const wordsIn = (text: string) =>
  wordsOf(text.replace(/lves\b/g, "lf")).flatMap((word, at, all) =>
    GLUE.test(word.text) ? [] : { ...word, isJoined: word.isJoined && !GLUE.test(all[at - 1]?.text ?? "") },
  );
const stemsOf = (words: readonly Word[]) => words.map(({ stem }) => stem);

/** "Retry failed uploads" only adds to "retry uploads". */
function isSlippedIn(words: readonly Word[], at: number, earlier: readonly Word[]): boolean {
  const [left, word, right] = [words[at - 1], words[at], words[at + 1]];
  if (!word?.isTelling || !word.isJoined || !right?.isJoined) return false;
  return earlier.some(({ stem }, place) => stem === left?.stem && earlier[place + 1]?.stem === right.stem);
}

/** Two words have changed places around a third, as in "Redis for jobs and Postgres for sessions" and its opposite. */
function isSwapped(places: readonly number[]): boolean {
  return places.some(
    (middle, at) =>
      places.slice(0, at).some((each) => each > middle) && places.slice(at + 1).some((each) => each < middle),
  );
}
