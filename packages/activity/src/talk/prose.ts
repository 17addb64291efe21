import { sentencesOf } from "@backtrail/ranking";

const MOST_CONCEPTS = 6;
const CODE_BLOCK = /```[\s\S]*?(?:```|$)/g;
const MARKERS = /^[ \t]*(?:[-*+>]|\d+\.) +|\*\*/gm;

/** Markdown without tables, headings and the fence lines of code, and with links as their labels. */
function proseOf(markdown: string): string {
  return markdown
    .replace(/```.*?(?:```|$)|^[ \t]*(?:#{1,6} |\|).*$/gm, "")
    .replace(/\[([^\][\n]+)\]\([^()\s]+\)/g, "$1");
}

/** The sentences of Markdown, without its markup and its code blocks. */
export function statementsOf(markdown: string): string[] {
  return sentencesOf(proseOf(markdown.replace(CODE_BLOCK, "\n")).replace(MARKERS, ""));
}

/** The sentences of each paragraph and list item, outside code blocks. Lines that were only wrapped are joined. */
export function sentencesByParagraph(markdown: string): string[][] {
  return proseOf(markdown.replace(CODE_BLOCK, "\n"))
    .split(/\n(?=[ \t]*(?:\r?\n|(?:[-*+]|\d+\.) ))/)
    .filter((block) => !/^\n*(?: {4}|\t|\s*[<{[])/.test(block))
    .map((block) => block.replace(MARKERS, "").replace(/^(?:\p{So}|\ufe0f|\s)+/u, ""))
    .map((block) => sentencesOf(block.replace(/\s+/g, " ")));
}

const PREAMBLE = /^(?:now |so )?(?:i(?:['’]ve| have) )?(?:successfully |now )?/i;
const FILLER =
  /^(?:now (?:i|let)|let(?: me|['’]s)|i(?:['’]ll| will| can see| see)|you(?:['’]re| are) |here|everything|all (?:\w+ ){0,3}(?:tests?|checks)|(?:the )?(?:tests|changes|implementation) (?:pass|work|is|are))|\b[\da-f]{40}\b|[:?]$/i;

/** A reply's opening statement, unless it only says "Done." or "Here is what I found:". */
export function statementIn(markdown: string): string | undefined {
  const opening = markdown.split(/^[ \t]*(?:[-*]|\d+\.|#{1,6}) /m, 1)[0] ?? "";
  const found = statementsOf(opening)
    .slice(0, 3)
    .find((sentence) => sentence.length >= 25 && !FILLER.test(sentence));
  const plain = found?.replace(PREAMBLE, "");
  return plain === found ? found : plain?.replace(/^./, (first) => first.toUpperCase());
}

const NAME =
  /`([A-Za-z_][\w-]{2,39})(?:\(\))?`|(?<=[a-z,] )([A-Z][A-Za-z\d]{2,29})\b(?![./-]\w| [A-Z]|:|\*)/g;
const NO_CONCEPT =
  /^(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|may|june|july|august|september|october|november|december|true|false|null|none|undefined|main|master|the|and|not|all|api|cli|url|sha|claude|(?=.*\d)[\da-f]{7,})$/;

/** The identifiers and proper names of a text, the most frequent first. */
export function conceptsIn(markdown: string): string[] {
  const counts = new Map<string, number>();
  for (const [, code, proper] of proseOf(markdown).matchAll(NAME)) {
    const name = (code ?? proper ?? "").toLowerCase();
    if (!NO_CONCEPT.test(name)) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_CONCEPTS)
    .map(([name]) => name);
}
