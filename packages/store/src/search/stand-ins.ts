import { type Clause, isVague, synonymsOf } from "@backtrail/ranking";
import { anyOf, inSequence } from "../postings/combine.js";
import type { Frequencies, Postings } from "../postings/postings.js";
import type { TermReader } from "../postings/term-reader.js";

/** As the index holds them: "t" ends "don't" and its like. */
const NEGATIONS = ["not", "t", "never", "no", "cannot", "dont"];
/** A shorter query is a look-up and a longer one a pasted text. Both mean their very words. */
const QUESTION_CLAUSES = { least: 3, most: 16 };

/** For each clause of a question, the lists of the words that may have been said in its place. */
export function findSynonyms(reader: TermReader, clauses: readonly Clause[]): Postings[][] {
  if (clauses.length < QUESTION_CLAUSES.least || clauses.length > QUESTION_CLAUSES.most) return [];
  const typed = new Set(clauses.flatMap(({ tokens }) => tokens[0]?.terms[0] ?? []));
  return clauses.map((clause) =>
    (isVague(clause) ? [] : synonymsOf(clause))
      .filter((stem) => !typed.has(stem))
      .map((stem) => reader.postings(stem))
      .filter(({ parts }) => parts.length > 0),
  );
}

/** The parts in which a clause follows a negation. */
export function findNegated(reader: TermReader, clause: Clause): Frequencies {
  const word = reader.postings(clause.tokens[0]?.terms[0] ?? "");
  return anyOf(NEGATIONS.map((negation) => inSequence([reader.postings(negation), word])));
}
