import { throughColours } from "./colours.js";
import { splitDamagedLine } from "./json/damaged-line.js";
import { findInJson, type TextRules } from "./json/find.js";
import { isJsonDocument, opensLikeJson } from "./json/strings.js";
import { addMatches, compilePattern } from "./patterns/compile.js";
import { commandDetector } from "./rules/commands.js";
import { awsRowDetector, pgpassDetector } from "./rules/credential-files.js";
import { namedScanner } from "./rules/named.js";
import { privateKeyDetector } from "./rules/private-keys.js";
import { privateTagScanner } from "./rules/private-tags.js";
import { bearerDetector, tokenDetector } from "./rules/tokens.js";
import { dsnDetector, urlDetector } from "./rules/urls.js";
import { createScanner, joinScanners } from "./scanner.js";
import { applyMasks, mergeSpans, outsideMasks, type Span } from "./span.js";

/** The number of the built-in rules. It is raised whenever they come to mask something else. */
export const RULES_VERSION = 2;
/** How many levels of JSON inside JSON strings are read as JSON. Deeper ones are read as text. */
const MAX_DEPTH = 6;
/** A mask can make a word boundary that reveals another match. The limit keeps the time linear. */
const MAX_PASSES = 4;

/** Settings of {@link createRedactor}. */
export interface RedactorOptions {
  /**
   * Regular expressions whose matches become `[REDACTED:custom]`. `^` and `$` match at line ends, and a
   * leading `(?i)` ignores case.
   */
  patterns?: readonly string[];
}

/** Replaces secrets with `[REDACTED:<rule>]`. Both methods return their argument when it has none. */
export interface Redactor {
  /** Masks plain text. */
  redact(text: string): string;
  /**
   * Masks a line of JSON, seeing through its escapes. A valid line stays valid, as does JSON inside its
   * strings, and nothing but the secrets changes. A damaged line is masked too.
   */
  redactJson(line: string): string;
  /** Names the built-in rules and the user's patterns. Store it to know what old data was masked with. */
  readonly version: string;
}

/**
 * Makes a redactor with the built-in rules and any patterns of your own.
 *
 * @throws `PatternError` for a pattern that is invalid, matches the empty string or is plainly exponential.
 * @example
 * createRedactor().redact("DB_PASSWORD=hunter2"); // "DB_PASSWORD=[REDACTED:password]"
 */
export function createRedactor({ patterns = [] }: RedactorOptions = {}): Redactor {
  const custom = patterns.map(compilePattern);
  const scanner = joinScanners([
    namedScanner(),
    privateTagScanner(),
    createScanner([
      tokenDetector(),
      privateKeyDetector(),
      urlDetector(),
      dsnDetector(),
      commandDetector(),
      bearerDetector(),
      pgpassDetector(),
      awsRowDetector(),
    ]),
  ]);

  function inPlainText(text: string): Span[] {
    const spans = scanner.scan(text);
    for (const pattern of custom) addMatches(pattern, text, spans);
    return spans;
  }
  const inText = (text: string) => throughColours(text, inPlainText);

  function rulesAt(depth: number): TextRules {
    return { inString: (value) => inAnything(value, depth + 1), inItems: scanner.scan };
  }

  /** Text that is a JSON document is masked as one, so that it stays valid. */
  function inAnything(text: string, depth: number): Span[] {
    if (!opensLikeJson(text) || depth > MAX_DEPTH) return inText(text);
    if (custom.length === 0 && !scanner.mayHoldSecret(text) && !text.includes("\x1b")) return [];
    return isJsonDocument(text) ? findInJson(text, rulesAt(depth)) : inText(text);
  }

  function inLine(line: string): Span[] {
    // A user's pattern has no anchor, and may match only once escapes are undone.
    if (custom.length === 0 && !scanner.mayHoldSecret(line)) return [];
    if (isJson(line)) return findInJson(line, rulesAt(0));
    // Half a record turns the strings of the next one inside out, so each is read alone.
    let offset = 0;
    return splitDamagedLine(line).flatMap(({ text, isRecord }) => {
      const from = offset;
      offset += text.length;
      // Damage can put a secret outside of any string.
      const spans = findInJson(text, rulesAt(0)).concat(isRecord ? [] : inText(text));
      return spans.map((span) => ({ ...span, start: span.start + from, end: span.end + from }));
    });
  }

  return {
    redact: (text) => maskAll(text, (current) => inAnything(current, 0)),
    redactJson: (line) => maskAll(line, inLine),
    version: custom.length === 0 ? `${RULES_VERSION}` : `${RULES_VERSION}+${fingerprint(patterns)}`,
  };
}

function maskAll(text: string, find: (text: string) => Span[]): string {
  let masked = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const found = find(masked);
    const spans = found.length === 0 ? found : outsideMasks(masked, mergeSpans(found));
    if (spans.length === 0) break;
    masked = applyMasks(masked, spans);
  }
  return masked;
}

function isJson(line: string): boolean {
  try {
    JSON.parse(line.trimStart());
    return true;
  } catch {
    return false;
  }
}

/** FNV-1a, and short on purpose: a pattern may be a secret itself. */
function fingerprint(patterns: readonly string[]): string {
  let hash = 0x811c9dc5;
  for (const character of JSON.stringify([...new Set(patterns)].sort())) {
    hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  }
  return (hash >>> 0).toString(16).padStart(8, "0");
}
