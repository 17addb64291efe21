import { stemOf, type Word, wordsOf } from "@backtrail/ranking";

/** A word or a pair of words, as one source uses it. */
export interface Concept {
  /** Its stems. */
  key: string;
  /** Its first spelling in the middle of a sentence, or else any. */
  label: string;
  weight: number;
  /** It follows a word such as "the", or is a name. */
  isNoun?: true;
  /** It was written in lower case, so it is no name. */
  isLower?: true;
  /** It is the scope of a commit or a title, as in `fix(cart):`. */
  isScope?: true;
}

/** Nouns of all programming, which would gather sessions that have nothing in common. */
const GENERIC = `agent answer app application approach argument branch browser build call case change check class client
code codebase command comment commit component config configuration content context copy count customer data day default
detail difference directory doc document documentation end entry error example fail failure feature field file flag folder format
function help hour implementation information input item job key level limit line link list log logic main message method minute
mode model module month morning name night note number object option order output package page part path pattern people
place plan point process production project prompt question read reason release repo repository reply report request response
result review row rule script second section server service session set setting setup side size source start state status step
string structure summary support system table task test text time tool total turn type update user value variable version
week word write year january february march april june july august september october november december monday tuesday
wednesday thursday friday saturday sunday english api id url json ui md readme pr ci cli git github npm http html css js ts typescript
phase util lib src core shared common index main fix bug feat chore dep tab button card view modal work want need backward
compatibility entity instruction action ai todo complete bullet e2e`;
const MOST_COMMITS = 5;
const MOST_CONCEPTS = 40;
/** A long session has many subjects that its title does not name. Each is in this many of its quotations. */
const DWELT_ON = 3;
const BEFORE_NOUN = /^(?:the|an?|our|my|your|their|its|each|every|this|of|on|for|from|with)$/i;
const SCOPE = /^\w+\(([\p{L} -]+)\)!?:/u;
/** Scopes that name a kind of chore, and no part of a project. */
const CHORE = /^(?:deps?|dev|ci|tests?|e2e|docs?|lint|build|core|misc|main|repo|review)$/i;
let generic: ReadonlySet<string> | undefined;

/** The words and pairs of words that a source's headlines name or its other texts dwell on, weighed by their use. */
export function conceptsIn(
  headlines: readonly string[],
  commits: readonly string[],
  texts: readonly string[],
): Concept[] {
  generic ??= new Set(GENERIC.split(/\s+/).map(stemOf));
  const concepts = new Map<string, Concept & { isSpelled?: boolean; isHeadline?: boolean }>();
  const count = (text: string, weight: number) => {
    const words = wordsOf(text);
    // In Title Case, a capital does not mark a name.
    const hasCase = words.some((word) => word.isTelling && /^\p{Ll}/u.test(word.text));
    const seen = new Set<string>();
    for (const [at, word] of words.entries()) {
      if (!isPlain(word)) continue;
      const next = words[at + 1];
      const isName = hasCase && !word.isFirst && /^\p{Lu}/u.test(word.text);
      const isNoun = isName || (word.isJoined && BEFORE_NOUN.test(words[at - 1]?.text ?? ""));
      for (const phrase of next?.isJoined && isPlain(next) ? [[word], [word, next]] : [[word]]) {
        if (phrase.every(({ stem }) => generic?.has(stem))) continue;
        const key = phrase.map(({ stem }) => stem).join(" ");
        const label = phrase.map((each) => each.text).join(" ");
        const concept = concepts.get(key) ?? { key, label, weight: 0 };
        if (!concept.isSpelled && hasCase && !word.isFirst)
          Object.assign(concept, { label, isSpelled: true });
        if (!seen.has(key)) concept.weight += weight;
        if (weight > 1) concept.isHeadline = true;
        if (label === label.toLowerCase()) concept.isLower = true;
        if (isNoun) concept.isNoun = true;
        seen.add(key);
        concepts.set(key, concept);
      }
    }
  };
  for (const text of texts) count(text, 1);
  for (const headline of [...headlines, ...commits.slice(-MOST_COMMITS)]) count(headline, 2);
  // The authors' own name for a part of the project is a subject even when it is a common word.
  for (const label of new Set([...headlines, ...commits].flatMap((each) => SCOPE.exec(each)?.[1] ?? []))) {
    const words = wordsOf(label.replaceAll("-", " "));
    if (CHORE.test(label) || words.length === 0 || words.length > 2) continue;
    const key = words.map(({ stem }) => stem).join(" ");
    const known = concepts.get(key) ?? { key, label, weight: 0 };
    concepts.set(key, { ...known, weight: known.weight + 3, isNoun: true, isScope: true, isHeadline: true });
  }
  return [...concepts.values()]
    .filter(({ isHeadline, weight }) => isHeadline || weight >= DWELT_ON)
    .sort((a, b) => b.weight - a.weight || Number(b.isNoun ?? 0) - Number(a.isNoun ?? 0))
    .slice(0, MOST_CONCEPTS)
    .map(({ isSpelled, isHeadline, ...concept }) => concept);
}

function isPlain({ isTelling, isCode, text }: Word): boolean {
  return isTelling && !isCode && text.length <= 24 && /^[\p{L}\p{N}]+$/u.test(text);
}
