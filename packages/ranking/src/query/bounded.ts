import { printable } from "../text/plain.js";
import { type Clause, parseQuery, type Query } from "./parse.js";
import { joinWordings } from "./rewordings.js";

const LONGEST_QUERY = 20_000;
/** Enough for a pasted stack trace. Each one costs a look-up. */
const MOST_WORDS = 128;
/** Exclusions tend to come last, and keep this share of a query that is too long. */
const ROOM_FOR_EXCLUSIONS = 32;
/** A prefix of one or two letters reads up to a tenth of the index. */
const MOST_BROAD_PREFIXES = 4;
const MOST_REWORDINGS = 16;

/**
 * Parses as much of a query as can be answered quickly, with a notice for what is left out.
 *
 * @param also - Other wordings of it, which join it as long as the whole stays within the same bounds.
 */
export function parseBoundedQuery(
  text: string,
  also: readonly string[] = [],
): { query: Query; notices: string[] } {
  const { query: typed, notices } = parseWording(text);
  const others: Query[] = [];
  for (const wording of also.slice(0, MOST_REWORDINGS)) {
    const other = parseWording(wording);
    if (other.notices.length === 0 && isBounded(joinWordings(typed, [...others, other.query])))
      others.push(other.query);
  }
  if (others.length < also.length)
    notices.push(
      `The query is long, so only ${others.length} of its ${also.length} rewordings were searched.`,
    );
  return { query: joinWordings(typed, others), notices };
}

function isBounded({ clauses, excluded }: Query): boolean {
  const all = [...clauses, ...excluded];
  return all.length <= MOST_WORDS && all.filter(isBroad).length <= MOST_BROAD_PREFIXES;
}

function parseWording(text: string): { query: Query; notices: string[] } {
  const query = parseQuery(printable(text.slice(0, LONGEST_QUERY)));
  const tooBroad = new Set([...query.clauses, ...query.excluded].filter(isBroad).slice(MOST_BROAD_PREFIXES));
  const wanted = query.clauses.filter((clause) => !tooBroad.has(clause));
  const unwanted = query.excluded.filter((clause) => !tooBroad.has(clause));
  const excluded = unwanted.slice(0, Math.max(MOST_WORDS - wanted.length, ROOM_FOR_EXCLUSIONS));
  const clauses = wanted.slice(0, MOST_WORDS - excluded.length);

  const notices: string[] = [];
  if (text.length > LONGEST_QUERY || clauses.length < wanted.length)
    notices.push(`The query is long, so only its first ${clauses.length} words were searched.`);
  if (excluded.length < unwanted.length)
    notices.push(`The query is long, so only its first ${excluded.length} exclusions were applied.`);
  if ([...clauses, ...excluded].some(({ tokens }) => tokens.length > MOST_WORDS))
    notices.push(`A phrase is long, so only its first ${MOST_WORDS} words were searched.`);
  if (tooBroad.size > 0)
    notices.push(
      `Only the first ${MOST_BROAD_PREFIXES} prefixes of one or two letters were used. Give the others more letters.`,
    );
  return { query: { ...query, clauses: clauses.map(shortened), excluded: excluded.map(shortened) }, notices };
}

function isBroad({ type, tokens }: Clause): boolean {
  const last = tokens.at(-1);
  return type === "prefix" && last?.style !== "unspaced" && (last?.parts.at(-1)?.length ?? 0) <= 2;
}

function shortened(clause: Clause): Clause {
  if (clause.tokens.length <= MOST_WORDS) return clause;
  const type = clause.type === "prefix" ? "sequence" : clause.type;
  return { ...clause, type, tokens: clause.tokens.slice(0, MOST_WORDS) };
}
