import { substanceOf } from "./ruling.js";

/** Where a clause begins. An order stands there, and a report ("it never returns") does not. */
const CLAUSE = String.raw`(?:^|[,;:] |\b(?:and|but|so|please|just) )`;
const MODAL = "(?:should|must|needs?|ha(?:s|ve) to)";
const DO_NOT = "(?:don'?t|do not)";

/** Wordings that reach beyond the task at hand. */
const STANDING = new RegExp(
  [
    String.raw`${CLAUSE}(?:(?:we|you) )?(?:never|always) (?!mind|\w+(?:ed|[^su]s|ing)\b|(?:had|got|saw|said|did|was|get|seem|thought)\b)\w`,
    String.raw`\b(?:should|must|make sure (?:to|you|we)|remember to) (?:never|always)\b`,
    String.raw`\b(?:${DO_NOT}|(?:should|must)(?: not|n'?t))\b.*\b(?:ever|under any circumstances)\b`,
    String.raw`\b(?:from now on|going forward|from here on|as a (?:general )?rule)\b`,
    String.raw`^(?:in (?:the )?future|next time)\b`,
    "^(?:important|rule|remember|reminder|convention|policy)(?::| that) (?!(?:the|it|this|there) )",
    String.raw`${CLAUSE}(?:${DO_NOT} forget|remember) to\b`,
    String.raw`\bthe (?:pattern|convention|rule|policy|standard)(?: here)? (?:is|was) (?:to|that)\b`,
    String.raw`\b(?:i(?:'ve)? (?:already )?told you|how many times)\b.* (?:to|not|never)\b`,
    String.raw`^(?:every|any(?:thing)?|all new)\b(?! (?:of|other)\b)[^,]{1,60} (?:${MODAL}|can be|may be)\b`,
    String.raw`^(?:whenever|every time|any ?time|(?:if|when) (?:there(?:'s| is| are) )?(?:any|you ever))\b.*\b(?:(?:we|you) ${MODAL}|make sure|please)\b`,
    String.raw`^(?:when(?:ever)?|before|after) (?:you )?(?:\w+ing|every|each|any)\b[^,]*, (?:please )?(?:use|run|make sure|${DO_NOT})\b`,
    String.raw`\b(?:better|best|prefer) not to \w+ any\b`,
    String.raw`${CLAUSE}(?:i|we)? ?${DO_NOT} want (?:my|our|any) .*\bto\b`,
    String.raw`${CLAUSE}you(?:'re| are)? [^,.]{0,30}?(?:${DO_NOT} have access|not allowed|(?:must|should)(?: not|n'?t)(?! have))\b`,
    String.raw`^(?:we ${DO_NOT} (?:use|allow|commit|push|edit)|stop (?:using|adding|writing|making|creating|committing|asking|putting))\b`,
    String.raw`^${DO_NOT} (?:just )?(?:use|edit|add|commit|push|write|put|store|log|hard-?code|mock|touch|modify|run|skip|disable|create|open)\b(?! (?:it|this|that|these|them|anything)\b).*\b(?:any|directly|manually|by hand|without|unless|main|master|production|in (?:this|the) (?:repo|project|codebase))\b`,
    String.raw`^${DO_NOT} (?:use|add|write|put|include) (?!(?:it|this|that|these|those|them|the|an?|my|anything|more)\b)`,
    String.raw`^(?:make sure|run|check)\b.* (?:before|after) (?:every|each|any)\b`,
    String.raw`^we (?:only )?use \S+.* (?:here|in this (?:repo|project|codebase))\W*$`,
    "一律|永[遠远](?:不要|別|别|要|使?用)|絕對不|绝对不|禁止|不准|務必|务必|千萬|千万|(?:以後|以后|今後|今后|每次).{0,20}(?:都要|都用|不要|記得|记得|請|请)|(?:都|一定)不要",
  ].join("|"),
  "i",
);
/** Words that tie an instruction to the moment. */
const PASSING =
  /\b(?:for now|right now|yet|today|this time|this (?:pr|task|one|branch|commit|session|change|bug)|when you(?:'re| are) done|in the (?:above|report|list)|(?:the )?above)\b|^any \w+ (?:that|which|not)\b|這次|这次|暫時|暂时/i;
const ABOUT_IT = /\b(?:do(?:ing)?|use|run|like) (?:it|this|that)(?: again)?\W*$|^(?:it|this|that)\b/i;

/** Whether a sentence gives a standing instruction that can be followed without the talk around it. */
export function isRule(sentence: string): boolean {
  return (
    STANDING.test(sentence) &&
    !PASSING.test(sentence) &&
    !ABOUT_IT.test(sentence) &&
    !sentence.endsWith(":") &&
    substanceOf(sentence) >= (sentence.split(" ").length < 5 ? 2 : 1)
  );
}
