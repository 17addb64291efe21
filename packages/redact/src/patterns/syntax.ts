/** The parts of a regex that decide its cost: alternatives, each a sequence of terms. */
export type Alternatives = Term[][];

/** An atom with its quantifier. */
export interface Term {
  /** The source of a one-character matcher, or the contents of a group. */
  atom: string | Alternatives;
  /** Set for `^`, `\b`, look-arounds and back-references, which may match without consuming. */
  isAssertion: boolean;
  min: number;
  max: number;
}

const GROUP = /^\((?:\?(?::|(<?[=!])|<[^>]+>))?/;
const ASSERTION = /^(?:[$^]|\\[bB1-9]|\\k<[^>]+>)/;
const CHARACTER = /^(?:\[(?:\\.|[^\]\\])*\]|\\x[\da-fA-F]{2}|\\u[\da-fA-F]{4}|\\c[A-Za-z]|\\.|.)/s;
const QUANTIFIER = /^(?:([*+?])|\{(\d+)(,(\d*))?\})\??/;

/** Parses a source that `new RegExp` has accepted without the `u` flag. */
export function parsePattern(source: string): Alternatives {
  let rest = source;
  const take = (pattern: RegExp) => {
    const match = pattern.exec(rest);
    rest = rest.slice(match?.[0].length ?? 0);
    return match;
  };

  function alternatives(): Alternatives {
    const all: Alternatives = [];
    do {
      const terms: Term[] = [];
      while (rest !== "" && !/^[|)]/.test(rest)) terms.push({ ...atom(), ...quantifier() });
      all.push(terms);
    } while (take(/^\|/));
    return all;
  }

  function atom(): Pick<Term, "atom" | "isAssertion"> {
    const group = take(GROUP);
    if (group) {
      const inside = alternatives();
      take(/^\)/);
      return { atom: inside, isAssertion: group[1] !== undefined };
    }
    if (take(ASSERTION)) return { atom: [], isAssertion: true };
    return { atom: take(CHARACTER)?.[0] ?? "", isAssertion: false };
  }

  function quantifier(): Pick<Term, "min" | "max"> {
    const [found, symbol, min, comma, max] = take(QUANTIFIER) ?? [];
    if (!found) return { min: 1, max: 1 };
    if (symbol) return { min: symbol === "+" ? 1 : 0, max: symbol === "?" ? 1 : Infinity };
    return { min: Number(min), max: comma ? Number(max || Infinity) : Number(min) };
  }

  return alternatives();
}
