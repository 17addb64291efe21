import { substanceOf } from "@backtrail/ranking";
import { largePattern } from "../large-pattern.js";
import { GIVES_WORK, SHAPING_ORDER, SHAPING_VERB, withoutTypos } from "./grammar.js";
import { claimIn, isOpen, ownSentences, reasonIn, withoutLeadIn, withoutQuotes } from "./own-words.js";
import { isRule } from "./rules.js";
import { asSentence, inContext, type Ruling, ruling } from "./ruling.js";

/** A prompt with more than this is a specification, of which no one line stands out. */
const MOST_OF_A_TYPE = 3;
const SHORT_CHARACTERS = 60;
const AFTERTHOUGHT = /, (?:maybe|perhaps) .*|(?<=!)!+/i;

/** What the agent is to do with the work afterwards, as in "drop the exporter, then open a PR". */
const THEN_ERRAND =
  /, (?:and |then |please |you |can )*(?:merge|spawn|(?:open|make|submit) (?:an? |the )?pr)\b(?!.*\binstead\b).*/i;
/** The asking or recalling around an instruction. Read later, it makes a settled thing sound open. */
const FRAME =
  /^(?:can (?:we|you) (?:please |just )?|i (?:suggest|propose)(?: that)? we |(?:i \w+ )?(?:the|our) (?:pattern|convention|rule|policy)(?: here)? (?:is|was) to )/i;

const WE_WILL =
  "(?:let'?s|we(?:'ll| will| won'?t| should| must| can| need to| have to| want to|(?:'re| are) going to)|i(?:'d| would)? (?:suggest|prefer|rather|want)(?: that)?(?: we| to)?|it(?:'s| is| would be|s) (?:better|best) to)(?: (?:just|also|only|simply|now|still|not))*";
/** Verbs that pick one design over another. "Add" and "fix" only give work. */
const PICK =
  "(?:use|reuse|adopt|switch|rename|call|name|remove|drop|get rid of|keep|store|support|replace|migrate|deprecate|stick (?:to|with)|stay (?:on|with)|go with|standardi[sz]e|default|split|consolidate|pin|disable|hide|expose|allow|limit)";
const INSTEAD = String.raw`\b(?:instead|rather than|in favou?r of)\b`;

const USELESS = "(?:no longer needed|not (?:needed|useful)|overkill|redundant)";

const CHOOSES = largePattern(
  [
    String.raw`^${WE_WILL} (?:${PICK}|only|not)\b`,
    // Any order that sets one way against another, and any "let's" that says where or how.
    String.raw`^(?:${WE_WILL} \w+\b.*${INSTEAD}|(?:${WE_WILL} ${SHAPING_VERB}|(?:${PICK}|make|put|move|cache|return|show|display)\b|${SHAPING_ORDER})(?:.*${INSTEAD}|[^,]*, not\b))`,
    String.raw`^(?:let'?s|we(?:'ll| will)) (?!${GIVES_WORK}|move on|take)${SHAPING_VERB} .+ (?:as|on|in|from|behind|through|via|per) (?!(?:parallel|order|\w+day|the (?:morning|next)|a (?:bit|moment|sec\w*|week|follow.up))\b)\w`,
    String.raw`^(?:instead of|rather than) (?:.*\b${PICK}\b|[^,]+, (?!it|this|that|the|i|you)\w+ )`,
    String.raw`^(?:switch|migrate)\b.* (?:from .* to|to .* (?:from|for))\b|^(?:switch|migrate) (?:the|our) .+ to \S`,
    String.raw`^(?:move (?:the|our) [\w -]+|change the default .+) from [^\s/]+ to [^\s/]+$`,
    String.raw`^we(?:'re| are) (?:going with|not (?:doing|supporting|using)|not going to ${PICK})\b|\bis out of scope for\b`,
    String.raw`^(?:i|we) (?:chose|picked|went with|opted for) (?!the wrong)|^i'?m going with (?!my)|^(?:decision|final answer): |^the plan is to ${PICK}\b|^\S+ it is for\b`,
    String.raw`^(?!(?:it|this|that|i|you)\b)(?:\S+ ){1,4}(?:will be (?:stored|kept|named|called|immutable|optional|read-only)|will (?:live|go|stay|use|run)\b.*${INSTEAD}|stays? as|belongs? in its own)\b`,
    String.raw`^we(?:'re| are) (?:(?:moving|switching|migrating) (?:away )?(?:from|to|off)|dropping|deprecating|sticking with|standardi[sz]ing on)\b`,
    `^(?:go|stick) with (?!your|option)`,
    String.raw`^(?:replace|swap) (?!the |all |every )\S+ (?:with|for) \S+`,
    String.raw`^rename (?:the )?\S+ (?:option|field|flag|column|table|endpoint|command|package|setting) to\b`,
    String.raw`^(?:${WE_WILL} |we )?make .* (?:the default|opt-(?:in|out)|optional|required|mandatory)\b`,
    `^i want (?:the|our) .*(?:, not|${INSTEAD})`,
    // "Don't retry, just fail" and "the exporter is not useful, so remove it" each set one thing against another.
    String.raw`^(?:don'?t|do not) (?!worry|bother|ask|explain|wait|guess|run|\w+ (?:anything|files|code)\b)[^,]{6,}, (?:just |instead )?(?:${PICK}|fail|return|throw|extend)\b`,
    "^(?:scrap|ditch|drop) (?!it|this|that)[^,]+, (?:and |just )?(?:use|go with|switch to) ",
    String.raw`^(?!it|this|that)\S.* (?:is|are) ${USELESS}\b.*\b(?:remove|drop|delete)\b`,
    String.raw`^(?:remove|drop|get rid of) .*(?:, (?:it'?s|it is|they're) ${USELESS}| no longer (?:needed|supported))\b`,
    String.raw`^(?:(?:skip|drop|ditch|scrap|forget|no(?! (?:worries|thanks|problem)))(?: \S+){1,3}|(?!it|this|that)\S.* ${USELESS}[^,]*), .* (?:(?:is|are) (?:enough|fine|sufficient)|will do)\b`,
    String.raw`^(?:we(?:'ve| have)? |i(?:'ve| have)? )?(?:decided|agreed|settled|going with)\b`,
    String.raw`^(?:in|for|on) [^,]{1,30}?,? we (?:should|will|must)(?: not|n'?t| only)\b`,
    String.raw`(?:^|, (?:so )?)(?:(?:i )?don'?t think we need|we (?:don'?t|do not|no longer) (?:need|want|support)|no (?:longer )?need for)\b`,
    String.raw`^(?:the |our )?(?!(?:it|this|that|these|they|there|you|we|i|some\w+)\b)(?:\S+ ){1,4}(?:should|must)(?:(?: not|n'?t) (?:be (?:the )?(?:default|stored|exposed|required|allowed|public)|store|depend|know|expose|require|support|allow|call|import|use)\b|(?: only| no longer| default)\b| be (?:\w+ )?(?:deprecated|removed|renamed|called|named|stored|optional|required|the default)\b| .*(?:, not|${INSTEAD}))`,
    "改用|改為|改为|改成|換成|换成|採用|采用|決定|决定|統一|统一|都不需要|不再|[をは].+に(?:しましょう|します)",
    "^(?:vamos a? ?usar|usemos|on part sur|utilisons|wir (?:nehmen|verwenden)|usiamo|давай(?:те)? использовать) ",
    "^(?:usa|use|utilisez?|nimm|verwende|используй) .* (?:en (?:lugar|vez) de|em vez de|au lieu de|(?:an)?statt|invece di|вместо) ",
  ].join("|"),
  "i",
);
const CORRECTION = /^(?:no|nope|actually|instead|(?:that'?s )?(?:wrong|not right))[,.!:]/i;
/** How the project is meant to be, when said as a correction: "prices are stored in cents, not dollars". */
const SETS_RIGHT =
  /^(?!(?:it|this|that|i|you)\b).* (?:belongs?|lives?|goes|go|(?:is|are) (?:stored|kept|named))\b.*, not\b/i;
/** With a reason, "should" argues for a design. Without one, it mostly reports a fault. */
const ARGUES =
  /^(?!(?:it|this|that|these|they|there|you|i)\b)(?:\S+ ){1,4}(?:should|must) (?!have|work|be (?:able|fine|good|ok|done|down|broken|wrong)|pass|fail|check|look|see|try|test|wait|fix|run)/i;
/** An order is a decision once it comes with a reason, or corrects the agent. */
const ORDERS = new RegExp(
  `^(?:can (?:we|you) )?(?:just )?(?:${PICK}|ship without)\\b|^${WE_WILL} (?:move|make|put|add)\\b|^make .* by default`,
  "i",
);
/** Any other order must say how the thing is to be done. Its reason alone may only be that something is broken. */
const SAYS_HOW = new RegExp(
  `^(?!${GIVES_WORK})${SHAPING_ORDER} .+ (?:(?:with|as|by) (?!it|this|that|you|i )\\w|to \\d)`,
  "i",
);
/** The running of the session, which matters to nobody afterwards. */
const ERRAND =
  /\b(?:prs?|pull requests?|commits?|push|rebase|branch(?:es)?|worktrees?|spawn|todos?|tickets?|changelog|sub-?agents? (?:to|for)|mcp|this (?:session|chat|task)|comments?|workers? to|debug \w+|unused|lines?|time to|typos?|lint\w*|(?:run|re-?run) the|to (?:check|debug|find|verify|look)|keep (?:going|working|trying|looking)|the (?:diff|summary))\b|^i want to use .* but|後面的|等下|剛剛/i;
/** It speaks of something that only the talk before it names. */
const POINTS_BACK = new RegExp(
  `^(?:\\S+ ){0,5}?(?:${PICK}|need|want|make|do) (?:it|this|that|these|those|them|both)\\b|^(?:${WE_WILL} )?\\w+ (?:it|this|that|these|those|them)\\b|\\b(?:need|use) that\\W*$`,
  "i",
);

/** "Rename to X" and "call ours X" do not say what, and "no need for a fallback" does not say where. */
const NO_SUBJECT =
  /\b(?:rename|move) to\b|\b(?:the two|ours|theirs|you(?:'re|’re| are) doing)\b|\bneed [a-z]+(?:,|\.|$)|\bneed (?:for )?(?:an?y? )?(?:backwards?.compat\w*|fallbacks?|migrations?)\b(?! (?:for|in|with|of|on)\b)/i;

/** Whether a decision says what was chosen, but not for what. */
export const lacksSubject = ({ type, summary }: Ruling) => type === "decision" && NO_SUBJECT.test(summary);

export const isErrand = (text: string) => ERRAND.test(text);

function isDecision(sentence: string, isDeliberate: boolean): boolean {
  const claim = claimIn(sentence);
  const isArgued = isDeliberate && [ORDERS, SAYS_HOW, SETS_RIGHT, ARGUES].some((form) => form.test(claim));
  if (!CHOOSES.test(claim) && !isArgued) return false;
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
    return line.flatMap((whole, at) => {
      const said = isRule(withoutTypos(withoutQuotes(whole))) ? whole : whole.replace(THEN_ERRAND, "");
      const own = withoutTypos(withoutQuotes(said));
      // "Can we drop X, since…" is a polite order.
      if (isOpen(own.replace(/^can (?:we|you) (?=[^?]*$)/i, ""))) return [];
      const reason = reasonIn(said, line[at + 1]);
      const type = isRule(own)
        ? "rule"
        : isDecision(own, corrects || reason !== undefined)
          ? "decision"
          : undefined;
      if (!type) return [];
      const summary = withNeighbour(line.with(at, unframed(said)), at, reason);
      const isWhole =
        type === "rule" ||
        NO_SUBJECT.test(summary) ||
        (substanceOf(claimIn(said)) >= 2 && (substanceOf(summary) >= 3 || /, not | for /.test(own)));
      return isWhole ? ruling(type, "prompt", summary, reason) : [];
    });
  });
  const firstOf = (type: string) => found.filter((each) => each.type === type).slice(0, MOST_OF_A_TYPE);
  return [...firstOf("rule"), ...firstOf("decision")];
}

/** An instruction without its frame. Where a request comes with a rule, the rule goes first. */
function unframed(said: string): string {
  if (!FRAME.test(said)) return said;
  const order = said.replace(FRAME, "");
  const [, request = "", rule = ""] = /^([^,]+), (.+)/.exec(order) ?? [];
  return asSentence(isRule(rule) && !isRule(request) ? inContext(rule, request) : order);
}

/** A short sentence leans on the one after it, or else on the one before. */
function withNeighbour(line: readonly string[], at: number, reason: string | undefined): string {
  const [before = "", said = "", after = ""] = [line[at - 1], line[at], line[at + 1]];
  const helps = (other: string) =>
    other !== reason &&
    other.length <= SHORT_CHARACTERS &&
    substanceOf(other) > 0 &&
    !/^(?:can|see|i agree)\b/i.test(other) &&
    !isOpen(other) &&
    !ERRAND.test(other) &&
    !isRule(other) &&
    !isDecision(other, false);
  if (said.length > SHORT_CHARACTERS) return said;
  return helps(after) ? `${said} ${after}` : helps(before) ? `${before} ${said}` : said;
}
