import { pairsOf, termsOf, wordsOf } from "@backtrail/ranking";
import { capitalised } from "../text.js";
import type { Concept } from "./concepts.js";
import type { Notes } from "./notes.js";

/** A concept that several sources are about. */
export interface Topic {
  key: string;
  name: string;
  /** Oldest first. */
  notes: Notes[];
  /** The sources that have it as their subject, and do not only mention it. */
  about: Set<Notes>;
}

interface ConceptUse {
  notes: Notes;
  concept: Concept;
}

/** From this weight on, a source is about a concept. A title or a decision gives 2, and each quotation 1. */
const ABOUT = 3;
const MOST_TOPICS = 60;

export function mentions(text: string, key: string): boolean {
  return key.includes(" ") ? pairsOf(wordsOf(text)).has(key) : termsOf(text).has(key);
}

/** The few concepts that deserve a page. Their number grows with the root of the number of sources. */
export function chooseTopics(all: readonly Notes[], isIgnored: (name: string) => boolean): Topic[] {
  const uses = new Map<string, ConceptUse[]>();
  for (const notes of all) {
    for (const concept of notes.quotes.length > 0 ? notes.concepts : []) {
      const known = uses.get(concept.key);
      if (known) known.push({ notes, concept });
      else uses.set(concept.key, [{ notes, concept }]);
    }
  }
  // A project has a page of its own, and the parts of its name say little.
  const projects = new Set([...new Set(all.map(({ source }) => source.project ?? ""))].flatMap(keysOfName));
  const isCommon = (key: string) => all.length >= 20 && (uses.get(key)?.length ?? 0) > all.length / 3;
  const candidates = [...uses].flatMap(([key, everyUse]) => {
    const isAbout = ({ concept }: ConceptUse) =>
      concept.isHeadline && (concept.weight >= ABOUT || key.includes(" "));
    if (everyUse.filter(isAbout).length < 2 || projects.has(key) || isCommon(key)) return [];
    const label = commonest(everyUse.flatMap(({ concept }) => (concept.isNoun ? concept.label : [])));
    const isSpecific = key.includes(" ") || /^\p{Lu}/u.test(label);
    const used = isSpecific ? everyUse : inOneSense(key, everyUse, everyUse.filter(isAbout), isCommon);
    const about = used.filter(isAbout);
    // Sources with one title are one task that was run again.
    const subjects = new Set(about.map(({ notes }) => notes.source.title)).size;
    if (subjects < 2 || used.filter(({ concept }) => concept.isNoun).length < used.length / 2) return [];
    const decided = about.filter(({ notes }) =>
      notes.decisions.some(({ text }) => mentions(text, key)),
    ).length;
    const score =
      (subjects + decided / 2 + (used.length - about.length) / 8) *
      (key.includes(" ") ? 2 : isSpecific ? 1.6 : 1);
    const topic = {
      key,
      name: capitalised(label),
      notes: used.map(({ notes }) => notes),
      about: new Set(about.map(({ notes }) => notes)),
    };
    return isIgnored(topic.name) ? [] : { topic, score };
  });
  const chosen: Topic[] = [];
  const most = Math.min(MOST_TOPICS, Math.ceil(2 * Math.sqrt(all.length)));
  for (const { topic } of candidates.sort(
    (a, b) => b.score - a.score || (a.topic.key < b.topic.key ? -1 : 1),
  )) {
    if (chosen.length >= most) break;
    if (!chosen.some((other) => repeats(topic, other))) chosen.push(topic);
  }
  return chosen;
}

/**
 * An ordinary word has several senses, such as a payment gateway and a network's. Sources use it in the same sense
 * when they have other concepts in common too: more of them across projects, and for a mere mention.
 */
function inOneSense(
  key: string,
  used: readonly ConceptUse[],
  about: readonly ConceptUse[],
  isCommon: (key: string) => boolean,
): ConceptUse[] {
  const company = ({ notes }: ConceptUse) =>
    notes.concepts.filter((each) => each.key !== key && !isCommon(each.key));
  const isOneProject = new Set(about.map(({ notes }) => notes.source.project)).size === 1;
  const counts = new Map<string, number>();
  for (const { key: other } of about.flatMap(company)) counts.set(other, (counts.get(other) ?? 0) + 1);
  return used.filter((use) => {
    const own = about.includes(use) ? 1 : 0;
    const common = company(use).filter((other) => (counts.get(other.key) ?? 0) > own);
    return (
      common.reduce((sum, { isNoun }) => sum + (isNoun ? 1 : 0.5), 0) >=
      (own && isOneProject ? 1 : 2 - own / 2)
    );
  });
}

function keysOfName(name: string): string[] {
  return [...termsOf(name), ...pairsOf(wordsOf(name))];
}

/** Whether its page would mostly repeat another concept's. */
function repeats(topic: Topic, other: Topic): boolean {
  const common = [...topic.about].filter((notes) => other.about.has(notes)).length;
  const sharesWord = topic.key.split(" ").some((stem) => other.key.split(" ").includes(stem));
  return common >= topic.about.size * (sharesWord ? 0.5 : 0.7);
}

function commonest(values: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "";
}
