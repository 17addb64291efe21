import { claimIn, isOpen, ownSentences, reasonIn, withoutLeadIn, withoutQuotes } from "./own-words.js";
import { isRule } from "./rules.js";
import { type Ruling, ruling, substanceOf } from "./ruling.js";

/** A prompt with more than this is a specification, of which no one line stands out. */
const MOST_OF_A_TYPE = 3;
const SHORT_CHARACTERS = 60;
const AFTERTHOUGHT = /, (?:maybe|perhaps) .*|(?<=!)!+/i;

const WE_WILL =
  "(?:let'?s|we(?:'ll| will| should| must| can| need to| have to| want to|(?:'re| are) going to)|i(?:'d| would)? (?:suggest|prefer|rather|want)(?: that)?(?: we| to)?|it(?:'s| is| would be|s) (?:better|best) to)(?: (?:just|also|only|simply|now|still|not))*";
/** Verbs that pick one design over another. "Add" and "fix" only give work. */
const PICK =
  "(?:use|reuse|adopt|switch|rename|call|name|remove|drop|get rid of|keep|store|support|replace|migrate|deprecate|stick (?:to|with)|go with|standardi[sz]e|default|split|consolidate|pin|disable|hide|allow|limit)";
const INSTEAD = String.raw`\b(?:instead|rather than|in favou?r of)\b`;

const CHOOSES = new RegExp(
  [
    String.raw`^${WE_WILL} (?:${PICK}|only|not)\b`,
    String.raw`^(?:${WE_WILL} \w+|${PICK}|make|put|move|return|show|display)\b.*${INSTEAD}`,
    String.raw`^instead of .*\b${PICK}\b`,
    String.raw`^(?:use|call|name|keep|store)\b[^,]*, not\b`,
    String.raw`^switch\b.* (?:from .* to|to .* from)\b`,
    String.raw`^(?:we(?:'ve| have)? |i(?:'ve| have)? )?(?:decided|agreed|settled|going with)\b`,
    String.raw`^(?:in|for|on) [^,]{1,30}?,? we (?:should|will|must)(?: not|n'?t| only)\b`,
    String.raw`(?:^|, (?:so )?)(?:(?:i )?don'?t think we need|we (?:don'?t|do not|no longer) (?:need|want|support)|no (?:longer )?need for)\b`,
    String.raw`^(?:the |our )?(?!(?:it|this|that|these|they|there|you|we|i|some\w+)\b)(?:\S+ ){1,4}(?:should|must)(?:(?: not|n'?t| only| no longer| default)\b| be (?:\w+ )?(?:deprecated|removed|renamed|called|named|stored|optional|required|the default)\b| .*(?:, not|${INSTEAD}))`,
    "改用|改為|改为|改成|換成|换成|採用|采用|決定|决定|統一|统一|都不需要|不再",
  ].join("|"),
  "i",
);
const CORRECTION = /^(?:no|nope|actually|instead|wrong)[,.!:]/i;
/** An order is a decision once it comes with a reason, or corrects the agent. */
const ORDERS = new RegExp(`^(?:can (?:we|you) )?(?:just )?${PICK}\\b`, "i");
/** The running of the session, which matters to nobody afterwards. */
const ERRAND =
  /\b(?:prs?|pull requests?|commits?|push|rebase|branch(?:es)?|worktrees?|spawn|todos?|tickets?|changelog|sub-?agents? to|mcp|this (?:session|chat|task)|comments?)\b|後面的|等下|剛剛/i;
/** It speaks of something that only the talk before it names. */
const POINTS_BACK = new RegExp(
  `^(?:\\S+ ){0,5}?(?:${PICK}|need|want|make|do) (?:it|this|that|these|those|them|both)\\b|\\b(?:need|use) that\\W*$`,
  "i",
);

export const isErrand = (text: string) => ERRAND.test(text);

function isDecision(sentence: string, isDeliberate: boolean): boolean {
  const claim = claimIn(sentence);
  if (!CHOOSES.test(claim) && !(isDeliberate && ORDERS.test(claim))) return false;
  return !ERRAND.test(claim) && !POINTS_BACK.test(claim) && !sentence.endsWith(":");
}

/**
 * The rules and decisions that a person states in a prompt.
 *
 * @param isFeedback - It was typed on refusing or approving what the agent was about to do.
 */
export function statedIn(prompt: string, isFeedback: boolean): Ruling[] {
  const corrects = isFeedback || CORRECTION.test(prompt);
  const found = ownSentences(prompt).flatMap((sentences) => {
    const line = sentences.map((sentence) => withoutLeadIn(sentence).replace(AFTERTHOUGHT, ""));
    return line.flatMap((said, at) => {
      const own = withoutQuotes(said);
      // "Can we drop X, since…" is a polite order.
      if (isOpen(own.replace(/^can (?:we|you) (?=[^?]*$)/i, ""))) return [];
      const reason = reasonIn(said, line[at + 1]);
      const type = isRule(own)
        ? "rule"
        : isDecision(own, corrects || reason !== undefined)
          ? "decision"
          : undefined;
      if (!type) return [];
      const summary = withNeighbour(line, at, reason);
      const isWhole =
        type === "rule" ||
        (substanceOf(claimIn(said)) >= 2 && (substanceOf(summary) >= 3 || /, not /.test(own)));
      return isWhole ? ruling(type, "prompt", summary, reason) : [];
    });
  });
  const firstOf = (type: string) => found.filter((each) => each.type === type).slice(0, MOST_OF_A_TYPE);
  return [...firstOf("rule"), ...firstOf("decision")];
}

/** A short sentence leans on the one after it, or else on the one before. */
function withNeighbour(line: readonly string[], at: number, reason: string | undefined): string {
  const [before = "", said = "", after = ""] = [line[at - 1], line[at], line[at + 1]];
  const helps = (other: string) =>
    other !== reason &&
    other.length <= SHORT_CHARACTERS &&
    substanceOf(other) > 0 &&
    !/^(?:can|see)\b/i.test(other) &&
    !isOpen(other) &&
    !ERRAND.test(other) &&
    !isRule(other) &&
    !isDecision(other, false);
  if (said.length > SHORT_CHARACTERS) return said;
  return helps(after) ? `${said} ${after}` : helps(before) ? `${before} ${said}` : said;
}
