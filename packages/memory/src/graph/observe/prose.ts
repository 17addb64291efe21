import { clipped } from "../../text/format.js";

const TITLE_LENGTH = 200;
const MOST_CONCEPTS = 6;
const MOST_MENTIONS = 10;

/** Without code blocks, tables and headings, which hold no statements. */
function proseOf(markdown: string): string {
  return markdown
    .replace(/```[\s\S]*?(?:```|$)|^[ \t]*(?:#{1,6} |\|).*$/gm, "")
    .replace(/\[([^\][\n]+)\]\([^()\s]+\)/g, "$1");
}

export function sentencesOf(markdown: string): string[] {
  return proseOf(markdown)
    .replace(/^[ \t]*(?:[-*>]|\d+\.) +|\*\*/gm, "")
    .split(/(?<=[.!?])\s+|\n+/)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}

const DECISION =
  /\b(?:we|i)(?:['’](?:ve|ll|re|m)| have| will| are| am)? (?:decided|chose|settled on|opted|agreed (?:on|to)|(?:go|went|going) with|switched (?:back )?(?:to|from)|reverted)\b|^(?:decision:|decided (?:on|to)\b|going with\b)/i;
const CONDITION = /\b(?:if|whether|should|could|would|once|unless|until|before)\b[^,]*$/i;

/** The first sentence that states a choice as made. */
export function decisionIn(sentences: readonly string[]): string | undefined {
  return sentences.find((sentence) => {
    const at = sentence.search(DECISION);
    return at >= 0 && !sentence.endsWith("?") && !CONDITION.test(sentence.slice(0, at));
  });
}

const PREAMBLE = /^(?:now |so )?(?:i(?:['’]ve| have) )?(?:successfully |now )?/i;
const FILLER =
  /^(?:now (?:i|let)|let(?: me|['’]s)|i(?:['’]ll| will| can see| see)|you(?:['’]re| are) |here|everything|all (?:\w+ ){0,3}(?:tests?|checks)|(?:the )?(?:tests|changes|implementation) (?:pass|work|is|are))|\b[\da-f]{40}\b|[:?]$/i;

/** A reply's opening statement, unless it only says "Done." or "Here is what I found:". */
export function statementIn(markdown: string): string | undefined {
  const opening = markdown.split(/^[ \t]*(?:[-*]|\d+\.|#{1,6}) /m, 1)[0] ?? "";
  const found = sentencesOf(opening)
    .slice(0, 3)
    .find((sentence) => sentence.length >= 25 && !FILLER.test(sentence));
  const plain = found?.replace(PREAMBLE, "");
  return plain === found ? found : plain?.replace(/^./, (first) => first.toUpperCase());
}

export function asTitle(text: string): string {
  return clipped(text.replace(/\s{2,}|[^\S ]/g, " ").trim(), TITLE_LENGTH);
}

const ASSENT =
  /^(?:(?:yes|yep|yeah|ok|okay|sure|fine|great|good|perfect|thanks|please|then|now|so|just|of course|agreed|approved|lgtm|(?:looks|sounds) (?:good|right|fine)|makes sense|go (?:ahead|on|for it)|go(?=\W*$)|carry on|proceed|continue)\b[\s,.!]*)+/i;
const ORDER_ABOUT_IT =
  /^(?:\w+ (?:it|that|this one|them|those|both)\b|(?:fix|apply|commit|push|implement|merge)\b\W*$)/i;
const NO_ORDER =
  /^(?:is|was|are|does|did|do(?! (?:it|that|both))|will|can|why|how|what|forget|ignore|skip|leave)\b/i;

/** Whether a prompt means nothing without the reply before it, as "ok do it" does. */
export function isAssent(prompt: string): boolean {
  if (prompt === "" || prompt.length > 80 || /^thanks\W*$/i.test(prompt)) return false;
  const rest = prompt.replace(ASSENT, "");
  return rest === "" || (ORDER_ABOUT_IT.test(rest) && !NO_ORDER.test(rest));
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

/** The words of a text that look like a file's name, without their folders. */
export function fileNamesIn(text: string): string[] {
  return [...new Set(text.match(/(?<![\w.-])\w[\w.-]{1,80}\.[a-z][a-z\d]{0,5}\b(?![(.]\w|\()/g))].slice(
    0,
    MOST_MENTIONS,
  );
}
