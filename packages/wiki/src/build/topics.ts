import { pairsOf, termsOf, wordsOf } from "@backtrail/ranking";
import { capitalised } from "../text.js";
import { groupByKeys } from "./groups.js";
import type { Notes } from "./notes.js";

/** A subject of a project: a scope of its commits, a name, a term of two words, or a word that its files are named for. */
export interface Topic {
  key: string;
  name: string;
  /** The sources that are about it, oldest first. */
  notes: Notes[];
}

/** From this weight on, a source is about a concept. A title or a decision gives 2, and each quotation 1. */
const ABOUT = 3;
const MOST_TOPICS = 60;
/** From this many sources on, a project has words that several of them share by chance. */
const LARGE = 20;
/** There, a page needs this many decisions and quotations. */
const FEWEST_ENTRIES = 4;
/** In "the published package", the word after "the" is no noun. */
const PARTICIPLE = /^\p{Ll}{3,}[^e\s]ed$/u;

export function mentions(text: string, key: string): boolean {
  return key.includes(" ") ? pairsOf(wordsOf(text)).has(key) : termsOf(text).has(key);
}

/** The few concepts that deserve a page. Their number grows with the root of a project's number of sources. */
export function chooseTopics(all: readonly Notes[], isIgnored: (name: string) => boolean): Topic[] {
  const byProject = groupByKeys(all, ({ source }) => [source.project ?? ""]);
  // A project has a page of its own, and the parts of its name say little.
  const projects = new Set([...byProject.keys()].flatMap(keysOfName));
  const topics = new Map<string, Topic>();
  const found = [...byProject.values()].flatMap((own) =>
    subjectsOf(own, ({ key, name }) => !projects.has(key) && !isIgnored(name)),
  );
  for (const topic of found) {
    const notes = new Set([...(topics.get(topic.key)?.notes ?? []), ...topic.notes]);
    topics.set(topic.key, { ...topic, notes: all.filter((each) => notes.has(each)) });
  }
  return [...topics.values()].sort((a, b) => b.notes.length - a.notes.length).slice(0, MOST_TOPICS);
}

function subjectsOf(all: readonly Notes[], isWanted: (topic: Topic) => boolean): Topic[] {
  const uses = all.flatMap((notes) => notes.concepts.map((concept) => ({ notes, concept })));
  const paths = new Set(all.flatMap(({ changes }) => changes.flatMap(({ files }) => files)));
  const inPaths = new Set([...paths].flatMap(keysOfPath));
  const folders = new Set([...paths].flatMap((path) => keysOfPath(path).slice(0, -1)));
  const isLarge = all.length >= LARGE;
  const candidates = [...groupByKeys(uses, ({ concept }) => [concept.key])].flatMap(([key, used]) => {
    const isPair = key.includes(" ");
    const scopes = used.filter(({ concept }) => concept.isScope).length;
    const isPart = scopes >= 2 || folders.has(key);
    const about = used.filter(({ concept }) => isPair || isPart || concept.weight >= ABOUT);
    const nouns = used.filter(({ concept }) => concept.isNoun && !PARTICIPLE.test(concept.label));
    const label = commonest(nouns.map(({ concept }) => concept.label));
    const isName =
      /^\p{Lu}/u.test(label) && used.filter(({ concept }) => concept.isLower).length <= used.length / 4;
    if (nouns.length < used.length / 3 || !(isPair || isName || isPart || inPaths.has(key))) return [];
    const topic = { key, name: capitalised(label), notes: about.map(({ notes }) => notes) };
    // Sources with one title are one task that was run again.
    const tasks = new Set(topic.notes.map(({ source }) => source.title)).size;
    const decided = topic.notes.filter(({ decisions }) => decisions.some(({ text }) => mentions(text, key)));
    const told = topic.notes.filter(({ quotes }) => quotes.some(({ text }) => mentions(text, key)));
    const isEverywhere = isLarge && !isPart && used.length > all.length / 2;
    if (tasks < 2 || new Set([...decided, ...told]).size < 2 || isEverywhere || !isWanted(topic)) return [];
    const entries = topic.notes
      .flatMap(({ decisions, quotes }) => [...decisions, ...quotes])
      .filter(({ text }) => mentions(text, key));
    if (
      isLarge &&
      (entries.length < FEWEST_ENTRIES || (decided.length === 0 && !isPart && !isName && tasks < 3))
    )
      return [];
    const specificity = (isPair ? 1.5 : 1) * (isName ? 2 : 1) * (isPart ? 2 : inPaths.has(key) ? 1.5 : 1);
    return { topic, score: (tasks + decided.length + scopes) * specificity };
  });
  const chosen: Topic[] = [];
  for (const { topic } of candidates.sort(
    (a, b) => b.score - a.score || (a.topic.key < b.topic.key ? -1 : 1),
  )) {
    if (chosen.length >= Math.ceil(2 * Math.sqrt(all.length))) break;
    if (!chosen.some((other) => repeats(topic, other))) chosen.push(topic);
  }
  return chosen;
}

/** What a path's folders and file are called as a whole. One word of a longer name is too weak a sign. */
function keysOfPath(path: string): string[] {
  return path.split("/").map((name) =>
    wordsOf(name.replace(/\..*/, "").replace(/_|(?<=\p{Ll})(?=\p{Lu})/gu, " "))
      .map(({ stem }) => stem)
      .join(" "),
  );
}

function keysOfName(name: string): string[] {
  return [...termsOf(name), ...pairsOf(wordsOf(name))];
}

/** Whether its page would mostly repeat another concept's. */
function repeats(topic: Topic, other: Topic): boolean {
  const common = topic.notes.filter((notes) => other.notes.includes(notes)).length;
  // "Lock" and "lockfile" are one subject.
  const isAkin = (a: string, b: string) => a.startsWith(b) || b.startsWith(a);
  const sharesWord = topic.key.split(" ").some((a) => other.key.split(" ").some((b) => isAkin(a, b)));
  const isReordered = topic.key === other.key.split(" ").reverse().join(" ");
  // A subject that most sources share does not stand for the smaller ones within it.
  const either = topic.notes.length + other.notes.length - common;
  const isSameWord = sharesWord && common > 0 && !`${topic.key}${other.key}`.includes(" ");
  return (
    isReordered || isSameWord || (sharesWord ? common >= topic.notes.length * 0.5 : common >= either * 0.6)
  );
}

function commonest(values: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "";
}
