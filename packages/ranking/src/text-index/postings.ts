import MiniSearch from "minisearch";
import { type Clause, shorterStems } from "../query/parse.js";
import { stemOf, type Token, tokenize } from "../text/tokenize.js";

/** BM25 scores by document id. */
export type Scores = Map<string, number>;

/** The terms of some documents, without their positions. */
export interface Postings {
  add(id: string, text: string): void;
  /** @param text - What was added under that id. */
  remove(id: string, text: string): void;
  /** The documents that hold all of a clause's terms, apart or joined, in any order. */
  candidates(clause: Clause): Scores;
}

/** Makes empty postings on MiniSearch. */
export function createPostings(): Postings {
  const index = new MiniSearch<{ id: string; text: string }>({
    fields: ["text"],
    tokenize: (text) => tokenize(text).flatMap(indexedTerms),
    processTerm: (term) => term,
    searchOptions: { tokenize: (term) => [term], weights: { prefix: 1, fuzzy: 0 } },
  });

  function lookUp(word: string, isPrefix: boolean): Scores {
    const found = isPrefix
      ? [...index.search(word, { prefix: true }), ...shorterStems(word).flatMap((stem) => index.search(stem))]
      : index.search(stemOf(word));
    return bestOf(found.map(({ id, score }) => [id, score]));
  }

  return {
    add: (id, text) => index.add({ id, text }),
    remove: (id, text) => index.remove({ id, text }),
    candidates(clause) {
      const parts = clause.tokens.flatMap((token) => token.parts);
      const last = clause.tokens.at(-1);
      // A lone Chinese character is indexed as the start of a pair.
      const isOpen =
        clause.type === "prefix" || (last?.style === "unspaced" && [...(parts.at(-1) ?? "")].length === 1);
      const byPart = parts.map((): Scores[] => []);
      for (const [from, to] of joinableRuns(clause, parts.length)) {
        const scores = lookUp(parts.slice(from, to).join(""), isOpen && to === parts.length);
        for (let i = from; i < to; i++) byPart[i]?.push(scores);
      }
      return byPart.map((forms) => bestOf(forms.flatMap((scores) => [...scores]))).reduce(sumOfShared);
    },
  };
}

/** An identifier is indexed by its parts and as one word, so that `github` finds "GitHub". */
function indexedTerms(token: Token): string[] {
  const isCompound = token.style !== "plain" && token.style !== "unspaced";
  return isCompound ? [...token.terms, stemOf(token.parts.join(""))] : token.terms;
}

/** The runs of a clause's parts that a text may write as one word: each part, pair and token, and the whole. */
function joinableRuns(clause: Clause, count: number): [from: number, to: number][] {
  const runs: [number, number][] = count > 2 ? [[0, count]] : [];
  let at = 0;
  for (const { parts } of clause.tokens) {
    if (parts.length > 2 && parts.length < count) runs.push([at, at + parts.length]);
    at += parts.length;
  }
  for (let i = 0; i < count; i++) {
    runs.push([i, i + 1]);
    if (i > 0) runs.push([i - 1, i + 1]);
  }
  return runs;
}

/** Each document's highest score. */
export function bestOf(entries: Iterable<readonly [string, number]>): Scores {
  const best: Scores = new Map();
  for (const [id, score] of entries) best.set(id, Math.max(score, best.get(id) ?? 0));
  return best;
}

function sumOfShared(a: Scores, b: Scores): Scores {
  return new Map([...a].filter(([id]) => b.has(id)).map(([id, score]) => [id, score + (b.get(id) ?? 0)]));
}
