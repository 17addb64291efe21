import {
  type Clause,
  isVague,
  type Query,
  splitsOf,
  type Token,
  tokenize,
  type Wording,
  wordingsOf,
} from "@backtrail/ranking";
import { allOf, anyOf, inSequence, subtract } from "../postings/combine.js";
import { type Frequencies, NOWHERE, type Postings } from "../postings/postings.js";
import type { TermReader } from "../postings/term-reader.js";
import { joinedStem, wholeTerm } from "../terms/spelling.js";
import { findClause, findTokens, findWord, readingsOf } from "./clauses.js";
import { findNegated, findSynonyms } from "./stand-ins.js";
import { WEIGHTS } from "./weights.js";

/** Something that earns a part a BM25 score. */
interface ScoringUnit {
  found: Frequencies;
  weight: number;
  /** Holding it makes a part a match. The others only add to the score of parts that match anyway. */
  admits: boolean;
  /** The positions in the query of the clauses that holding it satisfies, and how fully. */
  clauses: number[];
  credit: number;
  /** The clause's own list, if this is another way to say it. However rare it is, it tells no more than that. */
  standsFor?: Frequencies;
}

/** A word whose positions show where in a text a clause stands. */
interface PlacedWord {
  term: Postings;
  /** The parts in which it does. */
  gate: Frequencies;
  clause: number;
  credit: number;
}

/** Two words that follow one another in the query. */
interface WordPair {
  first: Postings;
  second: Postings;
  /** Where they stand as one identifier. Null when that was not looked up. */
  joined: Frequencies | null;
  clauses: [number, number];
}

/** A query in terms of the index. */
export interface QueryPlan {
  /** Each clause as typed. */
  direct: Frequencies[];
  /** How much each clause counts. */
  emphasis: number[];
  /** How many wordings hold each clause. */
  votes: number[];
  /** The positions of the clauses that name the period. */
  dates: number[];
  units: ScoringUnit[];
  pairs: WordPair[];
  /** In the order of the clauses. */
  words: PlacedWord[];
  /** The positions of the clauses of each wording. */
  wordings: number[][];
  /** A part matches if any of these holds it. */
  sources: Frequencies[];
  /** When every wording has phrases: for each, the parts that hold them all. */
  required: Frequencies[] | null;
  excluded: Frequencies[];
}

/** Beyond this, a query is a sentence, and its neighbouring words are no identifier. */
const MOST_CLAUSES_TO_JOIN = 4;
/** A word that is commoner than this is a word of its own, and its halves would be costly to look up. */
const MOST_HOLDERS_TO_SPLIT = 200;

/**
 * @param occurs - Whether any part that a search may return is among these.
 * @param periodText - The words of the query that name a period.
 */
export function planQuery(
  reader: TermReader,
  query: Query,
  occurs: (found: Frequencies) => boolean,
  periodText = "",
): QueryPlan {
  const wordings = wordingsOf(query);
  const askers = query.clauses.map((_, position) =>
    wordings.filter(({ positions }) => positions.includes(position)),
  );
  const direct = query.clauses.map((clause, position) => {
    const found = findClause(reader, clause);
    const maySplit = clause.type === "word" && askers[position]?.some(isShort);
    return maySplit ? withSplits(reader, clause, found, occurs) : found;
  });
  const dateTerms = tokenize(periodText).flatMap((token) => token.terms);
  const dates = query.clauses.flatMap(({ type, tokens }, position) =>
    type === "word" && dateTerms.includes(tokens[0]?.terms[0] ?? "") ? position : [],
  );
  const emphasis = query.clauses.map((clause, position) =>
    isVague(clause) ? WEIGHTS.vagueWord : dates.includes(position) ? WEIGHTS.dateWord : 1,
  );
  const units = query.clauses.flatMap((clause, position): ScoringUnit[] => {
    const found = direct[position] ?? NOWHERE;
    const whole = { found, weight: emphasis[position] ?? 1, admits: true, clauses: [position], credit: 1 };
    if (clause.type === "word" || clause.type === "prefix") return [whole];
    const lesser =
      occurs(found) || clause.type === "phrase"
        ? extrasOf(reader, clause, query)
        : fallbacksOf(reader, clause);
    return [whole, ...lesser.map((unit) => ({ ...unit, clauses: [position] }))];
  });
  // Rewordings are better synonyms than any list has.
  const synonyms = wordings.length === 1 ? findSynonyms(reader, query.clauses) : [];
  for (const [position, clause] of query.clauses.entries()) {
    const extra = { admits: false, clauses: [position], standsFor: direct[position] };
    const weight = emphasis[position] ?? 1;
    for (const found of synonyms[position] ?? [])
      units.push({ ...extra, found, weight: weight * WEIGHTS.synonym, credit: WEIGHTS.synonymCredit });
    if (clause.isNegated)
      units.push({
        ...extra,
        found: findNegated(reader, clause),
        weight: weight * WEIGHTS.negation,
        credit: 0,
      });
  }
  const words = query.clauses.flatMap(({ type, tokens }, clause): PlacedWord[] => [
    ...(type === "prefix"
      ? []
      : [
          {
            term: reader.postings(tokens[0]?.terms[0] ?? ""),
            gate: direct[clause] ?? NOWHERE,
            clause,
            credit: 1,
          },
        ]),
    ...(synonyms[clause] ?? []).map((term) => ({ term, gate: term, clause, credit: WEIGHTS.synonymCredit })),
  ]);
  // What several wordings ask for is what the question is about.
  const votes = askers.map(({ length }) => length);
  for (const unit of units) unit.weight *= votes[unit.clauses[0] ?? 0] ?? 1;
  const pairs = wordings.flatMap((wording) => pairsOf(reader, wording));
  for (const { first, second, joined, clauses } of pairs) {
    if (joined === null) continue;
    // Only the unsplit word is new here: an identifier made of these words matches them already.
    const found = reader.postings(joinedOf(query.clauses, clauses));
    units.push({ found, weight: WEIGHTS.joinedPair, admits: true, clauses, credit: 1 });
    if (joined.parts.length === 0) continue;
    // Code repeats an identifier, which would outweigh the words as they were typed.
    const apart = subtract(inSequence([first, second]), joined);
    units.push({ found: apart, weight: WEIGHTS.typedApart, admits: false, clauses, credit: 0 });
  }
  const held = units.filter((unit) => unit.found.parts.length > 0);
  const phrases = wordings.map(({ positions }) =>
    positions.flatMap((position) =>
      query.clauses[position]?.type === "phrase" ? (direct[position] ?? NOWHERE) : [],
    ),
  );
  const required = phrases.flatMap((lists) => (lists.length > 1 ? [allOf(lists)] : lists));
  const loose = wordings.flatMap(({ positions }, at) => (phrases[at]?.length ? [] : positions));
  const admitting = held.filter(({ admits, clauses }) => admits && loose.includes(clauses[0] ?? -1));
  return {
    direct,
    emphasis,
    votes,
    dates,
    units: held,
    pairs,
    words,
    wordings: wordings.map(({ positions }) => positions),
    sources: [...required, ...admitting.map(({ found }) => found)],
    required: required.length === wordings.length ? required : null,
    excluded: query.excluded.map((clause) => findClause(reader, clause)),
  };
}

function isShort({ clauses }: Wording): boolean {
  return clauses.length <= MOST_CLAUSES_TO_JOIN;
}

/** Lets `authprovider` find "auth provider": split as an identifier in the index is, or else in every way. */
function withSplits(
  reader: TermReader,
  word: Clause,
  found: Frequencies,
  occurs: (found: Frequencies) => boolean,
): Frequencies {
  if (found.parts.length > MOST_HOLDERS_TO_SPLIT) return found;
  if (occurs(found)) return anyOf(readingsOf(reader, word.tokens).map(inSequence));
  return anyOf(splitsOf(word).map((split) => findTokens(reader, split.tokens)));
}

type LesserUnit = Omit<ScoringUnit, "clauses">;

/** Rewards the spelling that was typed, and gives something for a sequence's words alone. */
function extrasOf(reader: TermReader, clause: Clause, query: Query): LesserUnit[] {
  const spellings = clause.tokens.flatMap((token) => {
    const whole = wholeTerm(token);
    return (whole && reader.spellings(joinedStem(token.parts)).get(whole)) || [];
  });
  const units = spellings.map(
    (found): LesserUnit => ({
      found,
      weight: WEIGHTS.exactSpelling / spellings.length,
      admits: false,
      credit: 0,
    }),
  );
  if (clause.type === "phrase") return units;
  const terms = [...new Set(clause.tokens.flatMap((token) => token.terms))];
  // Alone, a sequence has matched whole wherever it matches at all.
  for (const term of query.clauses.length > 1 ? terms : []) {
    units.push({
      found: reader.postings(term),
      weight: WEIGHTS.wordOfSequence,
      admits: false,
      credit: 0.5 / terms.length,
    });
  }
  const file = fileOf(clause);
  if (file)
    units.push({ found: findTokens(reader, file), weight: WEIGHTS.fileOfPath, admits: true, credit: 0.5 });
  return units;
}

/** A sequence that occurs nowhere is taken apart: a path into its names, an identifier into all its parts. */
function fallbacksOf(reader: TermReader, clause: Clause): LesserUnit[] {
  const file = fileOf(clause);
  const byFile = file ? findTokens(reader, file) : NOWHERE;
  const terms = [...new Set(clause.tokens.flatMap((token) => token.terms))];
  const words = terms.map((term) => findWord(reader, term));
  const admitted =
    byFile.parts.length > 0
      ? byFile
      : clause.tokens.length > 1
        ? anyOf(clause.tokens.map((token) => findTokens(reader, [token])))
        : clause.tokens[0]?.style === "unspaced"
          ? anyOf(words)
          : allOf(words);
  return [
    { found: admitted, weight: WEIGHTS.fileOfPath, admits: true, credit: admitted === byFile ? 0.5 : 0 },
    ...words.map((found) => ({
      found,
      weight: WEIGHTS.wordOfSequence,
      admits: false,
      credit: 0.5 / terms.length,
    })),
  ];
}

/** The tokens of a path's last segment, if that is a file's name, without a line number after it. */
function fileOf(clause: Clause): Token[] | null {
  const [, folder = "", name = "", line = ""] =
    /([/\\]|^)([^/\\:]+\.[^/\\:]+)((?::\d+){0,2})$/.exec(clause.text) ?? [];
  if (!folder && !(line && /\.[a-z]+$/i.test(name))) return null;
  const end = (clause.tokens.at(-1)?.end ?? 0) - line.length;
  return clause.tokens.filter((token) => token.start >= end - name.length && token.end <= end);
}

function joinedOf(clauses: readonly Clause[], positions: readonly number[]): string {
  return joinedStem(
    positions.flatMap((position) => clauses[position]?.tokens.flatMap((token) => token.parts) ?? []),
  );
}

function pairsOf(reader: TermReader, wording: Wording): WordPair[] {
  const { clauses, positions } = wording;
  return clauses.slice(1).flatMap((clause, before): WordPair[] => {
    const previous = clauses[before];
    if (clause.type === "prefix" || !previous || previous.type === "prefix") return [];
    const mayJoin = isShort(wording) && clause.type === "word" && previous.type === "word";
    return [
      {
        first: reader.postings(previous.tokens.at(-1)?.terms.at(-1) ?? ""),
        second: reader.postings(clause.tokens[0]?.terms[0] ?? ""),
        joined: mayJoin ? findWord(reader, joinedOf(clauses, [before, before + 1])) : null,
        clauses: [positions[before] ?? 0, positions[before + 1] ?? 0],
      },
    ];
  });
}
