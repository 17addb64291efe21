import type { Alternatives, Term } from "./syntax.js";

/** With fewer repeats than this, even an ambiguous group is tried quickly enough. */
const MANY = 10;

/** Whether a pattern can succeed without consuming a character. */
export function matchesEmpty(pattern: Alternatives): boolean {
  return pattern.some((terms) => terms.every(isOptional));
}

function isOptional({ atom, isAssertion, min }: Term): boolean {
  return isAssertion || min === 0 || (typeof atom !== "string" && matchesEmpty(atom));
}

/**
 * Whether a repeated group can plainly split one text in many ways, as `(a+)+` and `(\w|\d)*` can.
 * It finds the usual mistakes, and is no proof of speed.
 */
export function isExponential(pattern: Alternatives, flags: string): boolean {
  const samples = Array.from({ length: 256 }, (_, code) => String.fromCharCode(code));
  const overlap = (a: string, b: string) => {
    const both = new RegExp(`(?=${a})${b}`, flags);
    return a === b || samples.some((sample) => both.test(sample));
  };
  /** Whether `term` can be matched by characters of `source` alone. */
  const fitsIn = (term: Term, source: string): boolean =>
    isOptional(term) ||
    (typeof term.atom === "string"
      ? overlap(term.atom, source)
      : term.atom.some((terms) => terms.every((inner) => fitsIn(inner, source))));

  const swallowsItsNeighbours = (terms: Term[]) =>
    terms.some((term) => stretchy(term).some((source) => terms.every((other) => fitsIn(other, source))));
  const coversAnother = (terms: Term[], _: number, body: Alternatives) => {
    const source = terms.length === 1 ? terms[0]?.atom : undefined;
    return (
      typeof source === "string" &&
      body.some((other) => other !== terms && other.length > 0 && other.every((term) => fitsIn(term, source)))
    );
  };
  const hasEqualAlternatives = (body: Alternatives) =>
    new Set(body.map((terms) => JSON.stringify(terms))).size < body.length;

  const check = ({ atom: body, max }: Term): boolean =>
    typeof body !== "string" &&
    ((max >= MANY &&
      (body.some(swallowsItsNeighbours) || body.some(coversAnother) || hasEqualAlternatives(body))) ||
      body.flat().some(check));
  return pattern.flat().some(check);
}

/** The one-character matchers in `term` that take a varying number of characters. */
function stretchy({ atom, isAssertion, min, max }: Term): string[] {
  if (isAssertion) return [];
  if (typeof atom === "string") return max > min && max > 1 ? [atom] : [];
  return atom.flatMap((terms) => {
    const required = terms.filter((term) => !isOptional(term));
    if (required.length > 1) return [];
    return (required.length === 1 ? required : terms).flatMap((term) =>
      stretchy({ ...term, max: term.max * max }),
    );
  });
}
