import { choiceIn, countShared, substanceOf, termsOf } from "@backtrail/ranking";
import { isAssent } from "../assent.js";
import { sentencesByParagraph } from "../prose.js";
import { decisionOfTypedAnswer } from "./answer.js";
import { claimIn, isOpen, reasonIn, withoutLeadIn } from "./own-words.js";
import { asSentence, type Ruling, ruling, withSubject } from "./ruling.js";
import { isErrand } from "./stated.js";

/** An offer stands at the end of a reply. */
const TAIL_CHARACTERS = 4000;
const PROBLEM_SENTENCES = 5;
/** These tell alternatives from a list of steps, findings or chores. */
const ALTERNATIVES = /\b(?:options?|either|alternatives?|approach(?:es)?|ways to)\b|方案|選項|选项|做法/i;
const OPTION =
  /^[ \t]{0,1}(?:#{2,4} |\| *|- )?(?:\*\*)?(?:(?:option|approach|方案) ?)?([1-9A-E])(?:\*\*)?(?:[.):：]| [—–-])(?:\*\*)? *(.+)$(?=(?:\n+(?![#|`]|\W*(?:option|approach|\d)\b)(.+))?)/gim;
const PICKED =
  /^(?:(?:let'?s |we'?ll |i'?ll |i'?d )?(?:go (?:with|for)|try|do|use|take|pick|prefer|like|選|选|用) ?)?(?:(?:option|approach|number|方案) ?|#)?([1-9A-E])(?:\W*$|,? (?:please|then|it is|(?:does )?(?:seems?|sounds?|looks?)|is (?:fine|good|best|better)|because|since|but|and (?![1-9A-E]\b))\b)/i;
const ORDINALS = ["first", "second", "third", "fourth"];
const ORDINAL = /\bthe (first|second|third|fourth)(?: one| option| approach|(?=\W*$))/i;
const PICKS = /^(?:let'?s |we'?ll |i'?d )?(?:go (?:with|for)|use|take|pick|prefer|do) /i;
const RECOMMENDED_OPTION = /\b(?:recommend\w*|go with|suggest)\W+(?:is )?(?:option|approach) ([1-9A-E])\b/i;
const DEFERS =
  /^(?:let'?s )?(?:go with |do )?(?:your (?:recommendation|suggestion)|what you (?:recommend|suggest))/i;
const TAKES_IT =
  /^(?:let'?s |just )?(?:(?:do|go with|try|implement) (?:that|it|this)\b|(?:make|open|create) (?:a|the) pr\b(?! (?:that|which|to (?!fix)|for (?!this|that|it))))/i;
/** What leads up to the thing that is recommended. */
const RECOMMENDS =
  /^(?:[^,.]{0,40}, )?(?:so |I (?:think|agree) )?(?:I(?: would|['’]d)? (?:recommend|suggest|propose)|I(?: would|['’]d)(?= (?:use|keep|go with|make|remove|drop|move|switch|treat|store|add|change) )|(?:my )?recommend(?:ation|ed (?:fix|approach))(?: is|:)|(?:the |a )?(?:better|best|right|clean(?:est|er)?|simplest|safest|proper) (?:fix|approach|option|design|setup|solution|way)(?: here)? (?:is|would (?:probably )?be)|the fix (?:is|would be)(?= to ))(?: probably)?(?: to|:)? (?!that|this|it\b|either|\w+ (?:it|this|that)\b)/i;

/** A line that only announces the recommendation, which is the paragraph or first item below it. */
const ADVICE_HEADING =
  /^(?:#+ |\*\*)?(?:my )?recommend(?:ation|ed (?:fix|approach|design|solution))[:*]*\n+(?:(?:[-*]|1\.) )?/gim;
/** Advice on what to do next, which settles nothing about the project. */
const NEXT_STEP =
  /^(?:start|check|look|wait|merg|clos|re-?run|runn?|test|verify|review|read|repl)(?:e|y|ing)?\b|^add\w* (?:\S+ ){0,3}(?:tests?|coverage|logging)\b/i;

const RECORDS = /\b[Ww]e(?:'ve| have)? (?:decided|agreed|settled|chose|went with)\b|\bDecision\W{0,2}:/;

/** Whether a reply ends in options, a recommendation or a question "this or that?", which the next prompt may take up. */
export function makesOffer(reply: string): boolean {
  const tail = reply.slice(-TAIL_CHARACTERS);
  return optionsIn(tail).size > 1 || recommendationIn(tail).length > 0 || eitherOrIn(tail) !== undefined;
}

/** The option or the recommendation of a reply that a prompt takes up, in the reply's words. */
export function decisionOfChoice(prompt: string, reply: string): Ruling[] {
  return takenUp(prompt, reply).map((decision) => {
    if (decision.source !== "choice") return decision;
    // A reply states the problem before it offers a way out.
    const problem = sentencesByParagraph(reply.slice(0, TAIL_CHARACTERS)).flat();
    const offerAt = problem.findIndex((sentence) => RECOMMENDS.test(sentence) || ALTERNATIVES.test(sentence));
    return withSubject(
      decision,
      problem.slice(0, offerAt < 0 ? PROBLEM_SENTENCES : Math.min(offerAt, PROBLEM_SENTENCES)),
    );
  });
}

function takenUp(prompt: string, reply: string): Ruling[] {
  const said = withoutLeadIn(prompt.trim().split("\n", 1)[0]?.slice(0, 300) ?? "");
  const tail = reply.slice(-TAIL_CHARACTERS);
  const options = optionsIn(tail);
  const agrees = isAssent(prompt.trim()) || DEFERS.test(said) || (TAKES_IT.test(said) && !isOpen(said));
  const favourite = RECOMMENDED_OPTION.exec(tail)?.[1]?.toUpperCase();
  const name = nameIn(said, options) ?? (agrees ? favourite : undefined);
  if (name) {
    const isRefused = /[?？]|\b(?:wrong|bad|risky|worse|overkill|too)\b/i.test(said);
    const option = isRefused || options.size < 2 ? undefined : options.get(name);
    if (!option || substanceOf(option) < 3) return [];
    const advice = sentencesByParagraph(tail)
      .flat()
      .find((sentence) => RECOMMENDED_OPTION.test(sentence));
    const reason = reasonIn(said) ?? (name === favourite ? reasonIn(advice ?? "") : undefined);
    const proviso = /\bbut\b.*/i.exec(said)?.[0];
    return [ruling("decision", "choice", proviso ? `${option} (${proviso})` : option, reason)];
  }
  const question = eitherOrIn(tail);
  if (question && soleMatch(said, question.split(/\bor\b/)) >= 0)
    return decisionOfTypedAnswer(question, prompt).filter(({ summary }) => !isErrand(summary));
  // With options beside it, a bare "ok" does not say which was meant.
  return agrees && options.size < 2 ? recommendationIn(tail) : [];
}

/** The number or letter of the option that a sentence picks: by that, by its place, or by its name. */
function nameIn(said: string, options: ReadonlyMap<string, string>): string | undefined {
  const names = [...options.keys()];
  const placed = said.replace(
    ORDINAL,
    (_, word: string) => names[ORDINALS.indexOf(word.toLowerCase())] ?? "",
  );
  const titles = [...options.values()].map((option) => option.split(/[:—]/, 1)[0] ?? "");
  return PICKED.exec(placed)?.[1]?.toUpperCase() ?? names[soleMatch(said, titles)];
}

/** Which one of the texts has every word of a pick such as "go with webhooks", or -1. */
function soleMatch(said: string, texts: readonly string[]): number {
  const terms = termsOf(
    claimIn(said)
      .replace(PICKS, "")
      .replace(/,? please\W*$/i, ""),
  );
  if (terms.size === 0 || isOpen(said) || /\b(?:not?|never|neither)\b|n'?t\b/i.test(claimIn(said))) return -1;
  const fits = texts.map((text) => countShared(terms, termsOf(text)) === terms.size);
  return fits.indexOf(true) === fits.lastIndexOf(true) ? fits.indexOf(true) : -1;
}

function eitherOrIn(reply: string): string | undefined {
  if (!/\bor\b[^\n]{1,200}\?\W*$/.test(reply.slice(-300))) return undefined;
  const last = sentencesByParagraph(reply).flat().at(-1);
  return last && /\bor\b/.test(last) ? last : undefined;
}

/** The last list of a reply that speaks of alternatives, by number or letter. */
function optionsIn(reply: string): Map<string, string> {
  const options = new Map<string, string>();
  if (!ALTERNATIVES.test(reply)) return options;
  for (const [, name = "", title = "", below = ""] of reply.matchAll(OPTION)) {
    // A title such as "Polling" is explained by the line below it.
    const isBare = substanceOf(title) < 4 && !/[?？]/.test(below) && !RECOMMENDS.test(below);
    const text = isBare ? `${title}|${below.replace(/^\s*[-*] /, "")}` : title;
    if (/^[1a]$/i.test(name)) options.clear();
    const cells = text.split("|").flatMap((cell) => cell.trim() || []);
    if (!/[?？]/.test(text)) options.set(name.toUpperCase(), cells.join(": ").replace(/,? or$/, ""));
  }
  return options;
}

function recommendationIn(reply: string): Ruling[] {
  if (!/recommend|suggest|propose|I(?: would|['’]d) | (?:is|would be)\b/i.test(reply)) return [];
  const joined = reply.replace(ADVICE_HEADING, "Recommendation: ");
  return worded(joined, "choice", (sentence) =>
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
      // "We decided to use Redis for prices" is short, but says outright that it is a decision.
      if (substanceOf(choice) < (source === "reply" ? 2 : 3) || isErrand(choice) || NEXT_STEP.test(choice))
        return [];
      const next = sentences[at + 1];
      const merit = next && /^(?:it|that|this)\b.*[^?:]$/i.test(next) ? next : undefined;
      return ruling("decision", source, asSentence(choice), reasonIn(sentence, next) ?? merit);
    }),
  );
}
