import { clauseKey, distinctClauses, type Query, type Wording } from "./parse.js";

/**
 * One query that asks for what any of several wordings does. It costs one pass over the index, and ranks as well as
 * fusing a list for each wording. The exclusions of every wording hold for all.
 */
export function joinWordings(first: Query, others: readonly Query[]): Query {
  if (others.length === 0) return first;
  const all = [first, ...others];
  const clauses = distinctClauses(all.flatMap((query) => query.clauses));
  const keys = clauses.map(clauseKey);
  return {
    text: first.text,
    clauses,
    excluded: distinctClauses(all.flatMap((query) => query.excluded)),
    wordings: all.map((query) => ({
      clauses: query.clauses,
      positions: query.clauses.map((clause) => keys.indexOf(clauseKey(clause))),
    })),
  };
}

/** The ways in which a query was worded, starting with the one that was typed. */
export function wordingsOf({ clauses, wordings }: Query): Wording[] {
  return wordings ?? [{ clauses, positions: clauses.map((_, position) => position) }];
}
