import { givesCause } from "@backtrail/ranking";

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** At most `length` characters, ending at a word. */
export function clipped(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\s,;:]+\S{0,30}$|[\ud800-\udbff]$/, "")}…`;
}

export function capitalised(text: string): string {
  // A name such as `iOS` or `shop-api` keeps its spelling.
  return text.replace(/^\p{Ll}(?=\p{Ll}*(?:[ ,'’]|$))/u, (first) => first.toUpperCase());
}

/** The wording of a reason, beside that of a cause. */
const REASON =
  /\b(?:reason(?:s|ing)?|rationale|trade-?offs?|in order to|to (?:avoid|prevent|be consistent)|th(?:is|at) way|on purpose|deliberately|intentionally|given (?:that|the|this)|that['’]s why|for (?:backwards?[ -])?compat\w*|the (?:fix|problem|issue|cause|bug) (?:was|is))\b|因為|因为|原因|根因|避免|導致|导致|ため|때문/i;
/** The wording of a contrast or a limit, which often stands for a reason. */
const CONTRAST =
  /\b(?:instead of|rather than|avoids|otherwise|(?:does not|doesn['’]t) (?:need|support)|no need|which (?:is|are) (?:more|less|\w+er))\b|, (?:it|that)(?:['’]s| is) /i;

/** Whether a text says outright why something is as it is. */
export function statesReason(text: string): boolean {
  return givesCause(text) || REASON.test(text);
}

/** Whether it says so, or suggests it. */
export function givesReason(text: string): boolean {
  return statesReason(text) || CONTRAST.test(text);
}
