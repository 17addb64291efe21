import { keywordsOf } from "@backtrail/ranking";
import { byTime, type Edge, titleOf } from "../model.js";
import { rejectedIn, replacementIn } from "./cues.js";
import { edgeBetween, firstFew, isSameSession } from "./edge.js";
import type { Analyzed, Lookback, Subject } from "./lookback.js";
import { sharedWords } from "./words.js";

/** Tags that say what kind of note it is, and not what it is about. */
const STOCK_CONCEPTS = new Set([
  "how-it-works",
  "why-it-exists",
  "what-changed",
  "problem-solution",
  "gotcha",
  "pattern",
  "trade-off",
  "best-practice",
]);
const MOST_TOPICS = 8;

function subjectOf(entry: Analyzed): Subject {
  if (entry.subject) return entry.subject;
  const { title = "", concepts = [], isGuessed } = entry.observation;
  // What follows these explains the choice, and is not its subject.
  const [choice = ""] = title.split(/\b(?:because|so that|which)\b|, (?:so|since)\b/);
  entry.subject = {
    concepts: isGuessed ? [] : [...new Set(concepts)].filter((tag) => !STOCK_CONCEPTS.has(tag)),
    topics: new Map([...keywordsOf(choice)].slice(0, MOST_TOPICS)),
  };
  return entry.subject;
}

/** What an observation is known to replace, or else what it is found to. */
export function supersedes(entry: Analyzed, lookback: Lookback): Edge[] {
  const { observation } = entry;
  if (!observation.replaces) return foundToSupersede(entry, lookback);
  return observation.replaces.flatMap((id) => {
    const older = lookback.find(id);
    if (!older) return [];
    lookback.reserve("superseded", id);
    const grounds = { text: titleOf(observation), witness: observation, confidence: 0.9 };
    return edgeBetween(observation, "supersedes", older, grounds);
  });
}

/** A decision or change replaces those on its subject that still stand. */
function foundToSupersede(entry: Analyzed, lookback: Lookback): Edge[] {
  const { type, isGuessed } = entry.observation;
  if (type !== "decision" && (type !== "change" || isGuessed)) return [];
  const { concepts, topics } = subjectOf(entry);
  // One shared concept is enough to show the same subject, as is one word that a decision rejects. Otherwise two
  // shared words are needed.
  const sufficient = new Set([...concepts, ...rejectedIn(entry.observation.title ?? "")]);
  const met = new Set<string>();
  const candidates = new Map<string, Analyzed>();
  for (const name of new Set([...concepts, ...topics.keys()])) {
    for (const older of lookback.latest("subject", name)) {
      const { id } = older.observation;
      if (sufficient.has(name) || met.has(id)) candidates.set(id, older);
      met.add(id);
    }
    lookback.reserve("subject", name);
  }
  const isWordless = replacementIn(entry.text, () => true) === undefined;
  return [...candidates.values()]
    .filter((older) => !(isWordless && needsWords(entry, older)))
    .filter((older) => lookback.latest("superseded", older.observation.id).length === 0)
    .sort((a, b) => byTime(a.observation, b.observation))
    .flatMap((older) => {
      const grounds = groundsFor(entry, older);
      if (!grounds) return [];
      lookback.reserve("superseded", older.observation.id);
      return edgeBetween(entry.observation, "supersedes", older.observation, {
        ...grounds,
        witness: entry.observation,
      });
    });
}

/** A common subject is not enough where it is guessed, or where a change may carry the decision out. */
function needsWords({ observation: now }: Analyzed, { observation: then }: Analyzed): boolean {
  return Boolean(now.isGuessed || then.isGuessed) || (now.type === "change" && then.type === "decision");
}

function groundsFor(newer: Analyzed, older: Analyzed): { text: string; confidence: number } | undefined {
  const [now, then] = [newer.observation, older.observation];
  const [ours, theirs] = [subjectOf(newer), subjectOf(older)];
  const concepts = ours.concepts.filter((tag) => theirs.concepts.includes(tag));
  const topics = sharedWords(ours.topics, theirs.topics);
  const sharesConcepts = overlaps(concepts, ours.concepts.length, theirs.concepts.length);
  const sharesTopics = topics.length >= 2 && overlaps(topics, ours.topics.size, theirs.topics.size);
  const isSameSubject =
    sharesConcepts || sharesTopics || sharesTerm(ours, theirs) || givesUpChoiceOf(newer, older);
  if (now.time === then.time || !isSameSubject || isRestated(newer, older)) return undefined;

  const namesOlder = (sentence: string) =>
    /^(?:This|That) (?:replaces|reverses|supersedes)/.test(sentence) ||
    sharedWords(theirs.topics, keywordsOf(sentence)).length > 0;
  const said = replacementIn(newer.text, (sentence) => sharesConcepts || namesOlder(sentence));
  // Within a session, "drop X" after "we will drop X" carries the decision out.
  const isSaidTwice = isSameSession(now, then) && replacementIn(then.title ?? "", () => true) !== undefined;
  if (said !== undefined && !isSaidTwice)
    return { text: said, confidence: sharesConcepts || sharesTopics ? 0.9 : 0.7 };

  if (needsWords(newer, older) || isSaidTwice) return undefined;
  if (sharesConcepts) return { text: `A later ${now.type} on ${firstFew(concepts)}`, confidence: 0.6 };
  if (!sharesTopics || ours.concepts.length + theirs.concepts.length > 0) return undefined;
  const file = newer.files.find((path) => older.files.includes(path));
  return file
    ? { text: `A later ${now.type} on ${firstFew(topics)}, in ${file}`, confidence: 0.5 }
    : undefined;
}

/** Whether two topics follow each other in both titles, as "retry limit" does. */
function sharesTerm(a: Subject, b: Subject): boolean {
  const [ours, theirs] = [[...a.topics.keys()], [...b.topics.keys()]];
  return ours
    .slice(1)
    .some((second, at) => theirs.indexOf(second) > 0 && theirs[theirs.indexOf(second) - 1] === ours[at]);
}

/** One word is enough where a decision names it as what it gives up, and the two texts have more in common. */
function givesUpChoiceOf(newer: Analyzed, older: Analyzed): boolean {
  if (newer.observation.type !== "decision") return false;
  const [given = [], rejectedBefore = []] = [newer, older].map(({ observation }) =>
    rejectedIn(observation.title ?? ""),
  );
  if (!given.some((stem) => subjectOf(older).topics.has(stem) && !rejectedBefore.includes(stem)))
    return false;
  return sharedWords(keywordsOf(newer.text.slice(0, 600)), keywordsOf(older.text.slice(0, 600))).length >= 4;
}

/** Whether half of the smaller set is shared. */
function overlaps(shared: readonly string[], a: number, b: number): boolean {
  return shared.length > 0 && shared.length >= Math.min(a, b) / 2;
}

/** Two titles that choose the same thing, numbers included, whatever they reject. */
function isRestated(a: Analyzed, b: Analyzed): boolean {
  return choiceOf(a) !== "" && choiceOf(a) === choiceOf(b);
}

function choiceOf(entry: Analyzed): string {
  const subject = subjectOf(entry);
  if (subject.choice !== undefined) return subject.choice;
  const [chosen = ""] = (entry.observation.title ?? "").split(/\b(?:instead of|rather than|because)\b/);
  const short = chosen.match(/\b(?:\d+|drop|not?)\b/gi) ?? [];
  subject.choice = [...keywordsOf(chosen).keys(), ...short].sort().join(" ");
  return subject.choice;
}
