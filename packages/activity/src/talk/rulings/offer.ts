import { choiceIn } from "@backtrail/ranking";
import { isAssent } from "../assent.js";
import { sentencesByParagraph } from "../prose.js";
import { claimIn, isOpen, reasonIn, withoutLeadIn } from "./own-words.js";
import { type Ruling, ruling, substanceOf } from "./ruling.js";
import { isErrand } from "./stated.js";

/** An offer stands at the end of a reply. */
const TAIL_CHARACTERS = 4000;
/** These tell alternatives from a list of steps, findings or chores. */
const ALTERNATIVES = /\b(?:options?|either|alternatives?|approach(?:es)?|ways to)\b|方案|選項|选项|做法/i;
const OPTION =
  /^[ \t]{0,1}(?:#{2,4} |\| *|- )?(?:\*\*)?(?:(?:option|approach|方案) ?)?([1-9A-E])(?:\*\*)?(?:[.):：]| [—–-])(?:\*\*)? *(.+)$/gim;
const PICKED =
  /^(?:(?:let'?s |we'?ll |i'?ll |i'?d )?(?:go (?:with|for)|try|do|use|take|pick|prefer|like|選|选|用) ?)?(?:(?:option|approach|number|方案) ?|#)?([1-9A-E])(?:\W*$|,? (?:please|then|it is|(?:does )?(?:seems?|sounds?|looks?)|is (?:fine|good|best|better)|because|since)\b)/i;
const TAKES_IT =
  /^(?:let'?s |just )?(?:(?:do|go with|try|implement) (?:that|it|this)\b|(?:make|open|create) (?:a|the) pr\b(?! (?:that|which|to (?!fix)|for (?!this|that|it))))/i;
/** What leads up to the thing that is recommended. */
const RECOMMENDS =
  /^(?:[^,.]{0,40}, )?(?:so |I (?:think|agree) )?(?:I(?: would|['’]d)? (?:recommend|suggest|propose)|I(?: would|['’]d)(?= (?:use|keep|go with|make|remove|drop|move|switch|treat|store|add) )|(?:my )?recommend(?:ation|ed (?:fix|approach))(?: is|:)|(?:the )?(?:better|best|right|clean(?:est|er)?|simplest|safest|proper) (?:fix|approach|option|design|setup|solution|way)(?: here)? (?:is|would be))(?: probably)?(?: to|:)? (?!that|this|it\b)/i;

const RECORDS = /\b[Ww]e(?:'ve| have)? (?:decided|agreed|settled|chose)\b|\bDecision\W{0,2}:/;

/** Whether a reply ends in options or a recommendation, which the next prompt may take up. */
export function makesOffer(reply: string): boolean {
  const tail = reply.slice(-TAIL_CHARACTERS);
  return optionsIn(tail).size > 1 || recommendationIn(tail).length > 0;
}

/** The option or the recommendation of a reply that a prompt takes up, in the reply's words. */
export function decisionOfChoice(prompt: string, reply: string): Ruling[] {
  const said = withoutLeadIn(prompt.trim().split("\n", 1)[0]?.slice(0, 300) ?? "");
  const tail = reply.slice(-TAIL_CHARACTERS);
  const options = optionsIn(tail);
  const name = PICKED.exec(said)?.[1]?.toUpperCase();
  if (name) {
    const isRefused = /[?？]|\b(?:wrong|bad|risky|worse|overkill|too)\b/i.test(said);
    const option = isRefused || options.size < 2 ? undefined : options.get(name);
    return option && substanceOf(option) >= 3 ? [ruling("decision", "choice", option, reasonIn(said))] : [];
  }
  const agrees = isAssent(prompt.trim()) || (TAKES_IT.test(said) && !isOpen(said));
  // With options beside it, a bare "ok" does not say which was meant.
  return agrees && options.size < 2 ? recommendationIn(tail) : [];
}

/** The last list of a reply that speaks of alternatives, by number or letter. */
function optionsIn(reply: string): Map<string, string> {
  const options = new Map<string, string>();
  if (!ALTERNATIVES.test(reply)) return options;
  for (const [, name = "", text = ""] of reply.matchAll(OPTION)) {
    if (/^[1a]$/i.test(name)) options.clear();
    const cells = text.split("|").flatMap((cell) => cell.trim() || []);
    if (!/[?？]/.test(text)) options.set(name.toUpperCase(), cells.join(": ").replace(/,? or$/, ""));
  }
  return options;
}

function recommendationIn(reply: string): Ruling[] {
  if (!/recommend|suggest|propose|I(?: would|['’]d) | (?:is|would be)\b/i.test(reply)) return [];
  return worded(reply, "choice", (sentence) =>
    RECOMMENDS.test(sentence) && !/[:?]$/.test(sentence) ? sentence.replace(RECOMMENDS, "") : undefined,
  ).slice(0, 1);
}

/** A reply that records a joint decision in so many words. */
export function decisionsOfReply(reply: string): Ruling[] {
  if (!RECORDS.test(reply)) return [];
  return worded(reply.slice(-TAIL_CHARACTERS), "reply", (sentence) =>
    RECORDS.test(sentence) ? choiceIn(sentence)?.choice : undefined,
  ).slice(0, 2);
}

function worded(reply: string, source: string, choiceOf: (sentence: string) => string | undefined): Ruling[] {
  return sentencesByParagraph(reply.replace(/^>.*/gm, "")).flatMap((sentences) =>
    sentences.flatMap((sentence, at) => {
      const choice = claimIn(choiceOf(sentence) ?? "");
      if (substanceOf(choice) < 3 || isErrand(choice)) return [];
      const next = sentences[at + 1];
      const merit = next && /^(?:it|that|this)\b.*[^?:]$/i.test(next) ? next : undefined;
      const summary = choice.replace(/^\p{Ll}(?=\p{Ll}* )/u, (first) => first.toUpperCase());
      return ruling("decision", source, summary, reasonIn(sentence, next) ?? merit);
    }),
  );
}
