import { isCompound } from "../query/alternatives.js";
import { type Clause, shorterStems } from "../query/parse.js";
import { endOfPart, isBoundary, startOfPart } from "../text/boundaries.js";
import { fold, Role, roleAt } from "../text/characters.js";
import { MAX_PART_LENGTH, stemOf } from "../text/tokenize.js";
import type { Span } from "./literal.js";

/** Finds where a clause matches in one text, in order and without overlaps, up to a limit. */
export type Locator = (clause: Clause, limit?: number) => Span[];

/** A part of a clause, or one character of an unspaced script. */
interface Unit {
  part: string;
  term: string;
  /** Nothing may stand between it and the unit before. */
  isAttached: boolean;
}

interface Pattern {
  units: Unit[];
  /** Set for a prefix: the stems that its last unit also stands for. */
  shorter: string[] | undefined;
  /** Every match starts with these. */
  letters: string[];
}

interface Scan {
  text: string;
  /** Stemming is the costly step, and a long text repeats its words. */
  stems: Map<string, string>;
}

const ANCHOR_LENGTH = 8;
/** What may stand between two letters of an anchor. The second takes twice as long to compile. */
const GAP = "[-_ ]?";
const GAP_OR_MARKS = "[-_ \\u0300-\\u036f\\u0591-\\u05c7\\u064b-\\u065f]{0,3}";
const MOST_JOINED_PARTS = 8;

/** Prepares a text for matching. It is never tokenized: only the words at likely places are read. */
export function createLocator(text: string): Locator {
  const scan: Scan = { text, stems: new Map() };
  const mayHaveAccents = /[\u00c0-\u1fff\uff10-\uff9d]/.test(text);
  const plain = mayHaveAccents ? withoutAccents(text) : text;
  return (clause, limit = Infinity) => {
    const pattern = patternOf(clause);
    const anchor = new RegExp(pattern.letters.join(mayHaveAccents ? GAP_OR_MARKS : GAP) || "[^]", "gi");
    const spans: Span[] = [];
    for (let found = anchor.exec(plain); found && spans.length < limit; found = anchor.exec(plain)) {
      const start = found.index;
      const end = isBoundary(text, start) ? endOfMatch(scan, pattern, start) : -1;
      if (end >= 0) spans.push({ start, end });
      anchor.lastIndex = Math.max(end, start + 1);
    }
    return spans;
  };
}

/** Folds accented and full-width letters one for one, so that offsets stay valid. */
function withoutAccents(text: string): string {
  const folded = new Map<string, string>();
  return text.replace(
    /[\u00c0-\u024f\u0386-\u0390\u03aa-\u03b0\u03ca-\u040f\u0419\u0439\u0450-\u045f\u0622-\u0626\u1e00-\u1fff\uff10-\uff9d]/g,
    (letter) => {
      const plain = folded.get(letter) ?? fold(letter)[0] ?? letter;
      folded.set(letter, plain);
      return plain;
    },
  );
}

function patternOf(clause: Clause): Pattern {
  const units = clause.tokens.flatMap((token): Unit[] => {
    if (token.style !== "unspaced")
      return token.parts.map((part, i) => ({ part, term: token.terms[i] ?? part, isAttached: false }));
    const characters = [...clause.text.slice(token.start, token.end)].map((one) => one.normalize("NFKC"));
    return characters.map((part, i) => ({ part, term: part, isAttached: i > 0 }));
  });
  const shorter = clause.type === "prefix" ? shorterStems(units.at(-1)?.part ?? "") : undefined;
  const [first] = units;
  const stems = first ? [first.part, first.term, ...(units.length === 1 ? (shorter ?? []) : [])] : [];
  return { units, shorter, letters: sharedStart(stems) };
}

function sharedStart(forms: readonly string[]): string[] {
  let start = forms[0] ?? "";
  while (!forms.every((form) => form.startsWith(start))) start = start.slice(0, -1);
  // A stem may end otherwise than its word ("hoping", `hope`), and ß, æ and œ are one letter of the text.
  start = start.replace(/(?<=..)[eiy]$|(?<=b)l$|(?:(?<=s)s|(?<=[ao])e).*/, "");
  return [...start].slice(0, ANCHOR_LENGTH);
}

/** Where a match that starts at an offset ends, or -1. */
function endOfMatch(scan: Scan, pattern: Pattern, start: number): number {
  let end = start;
  for (let index = 0; index < pattern.units.length; ) {
    const at = startOfPart(scan.text, end);
    if (at === scan.text.length || (at > end && pattern.units[index]?.isAttached)) return -1;
    const step = matchUnit(scan, pattern, index, at);
    if (!step) return -1;
    index += step.units;
    end = step.end;
  }
  return end;
}

/** Matches one part to one unit, or else several of either, written as one word, to one of the other. */
function matchUnit(
  scan: Scan,
  pattern: Pattern,
  index: number,
  at: number,
): { end: number; units: number } | undefined {
  const { text } = scan;
  const { units } = pattern;
  const unit = units[index];
  if (!unit) return undefined;
  let end = endOfPart(text, at);
  if (roleAt(text, at) === Role.unspaced)
    return text.slice(at, end).normalize("NFKC") === unit.part ? { end, units: 1 } : undefined;
  let word = partAt(text, at, end);
  if (word === unit.part) return { end, units: 1 };
  const answers = (part: string, term: string, last: number) =>
    pattern.shorter && last === units.length - 1
      ? word.startsWith(part) || pattern.shorter.includes(cachedStem(scan, word))
      : word === part || cachedStem(scan, word) === term;
  if (answers(unit.part, unit.term, index)) return { end, units: 1 };

  let joined = unit.part;
  for (let last = index + 1; last < units.length && word.startsWith(joined); last++) {
    joined += units[last]?.part;
    if (answers(joined, cachedStem(scan, joined), last)) return { end, units: last - index + 1 };
  }
  for (let parts = 1; parts < MOST_JOINED_PARTS && unit.part.startsWith(word); parts++) {
    const next = startOfPart(text, end);
    const gap = text.slice(end, next);
    const isJoined = gap === " " ? isCompound(word, unit.part.slice(word.length)) : /^(?:-|_*)$/.test(gap);
    if (next === text.length || !isJoined) break;
    end = endOfPart(text, next);
    word += partAt(text, next, end);
    if (answers(unit.part, unit.term, index)) return { end, units: 1 };
  }
  return undefined;
}

function partAt(text: string, start: number, end: number): string {
  return fold(text.slice(start, Math.min(end, start + MAX_PART_LENGTH)));
}

function cachedStem(scan: Scan, word: string): string {
  const stem = scan.stems.get(word) ?? stemOf(word);
  scan.stems.set(word, stem);
  return stem;
}
