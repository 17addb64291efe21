import { substanceOf } from "@backtrail/ranking";
import { largePattern } from "../large-pattern.js";
import { ARTIFACTS, BARE_PLURAL, GIVES_WORK, NOTHING_AT_HAND, SHAPING_VERB } from "./grammar.js";
import { LONGEST_SENTENCE } from "./own-words.js";

/** Where a clause begins. An order stands there, and a report ("it never returns") does not. */
const CLAUSE = String.raw`(?:^|[,;] |\b(?:and|but|so|please|just) )`;
const MODAL = "(?:should|must|needs?|ha(?:s|ve) to)";
const DO_NOT = "(?:don'?t|do not)";
const VERB =
  "(?:use|add|write|put|include|keep|run|ask|check|make|create|open|edit|modify|change|touch|update|commit|push|merge|store|log|hard-?code|mock|skip|disable|delete|remove|import|call|name|follow|avoid|prefer|bump|regenerate|rebuild|format|lint|test|document|sign|squash|rebase|amend|install|leave|reply|respond|mention|tell|swallow|catch|deploy)";
/** A noun without an article, as in "mocks", names a kind of thing. "The mock" is one thing at hand. */
const A_KIND = String.raw`(?!(?:it|this|that|these|those|them|the|an?|my|your|our|anything|more|me|yet|to|for|if|up|any (?:tools?|files?|code|changes?))\b|(?:code|files|tools|changes)\W*(?:$|just|only))[\w.]`;
const A_KIND_OF_ARTIFACT = String.raw`(?=${BARE_PLURAL})(?:\S+ ){0,2}${ARTIFACTS}`;
const MILESTONE = "(?:commit|push|merg|releas|deploy|open|delet|install|add)";

/** Words that say "always" or "never" outright. */
const FOR_EVER = [
  String.raw`${CLAUSE}(?:(?:we|you) )?(?:never|always) (?!mind|\w+(?:[^e]ed|[^su]s|ing)\b|\w+[^p]ly(?:[,;]|\W*$| (?:on|in|at|but|though)\b)|(?:had|got|saw|seen|been|heard|said|did|was|get|see|seem|thought|knew|the|an?|this|that|same|again|true|false|null|empty|on|in|at)\b)\w`,
  String.raw`\b(?:should|must|make sure (?:to|you|we)|remember to) (?:never|always) (?!(?:have|see|happen|get)\b)`,
  String.raw`\b(?:${DO_NOT}|(?:should|must)(?: not|n'?t))\b.*\b(?:ever|under any circumstances)\b`,
  String.raw`\b(?:from now on|going forwards?|henceforth|from here on|as a (?:general )?rule|under no circumstances?|for future reference|make it a (?:habit|rule))\b`,
  `^(?:in (?:the )?future|next time|in general|generally),? (?:please |just )?(?:${VERB}|${DO_NOT}|(?:we|you) ${MODAL})\\b`,
  String.raw`^i (?:always|never) want |^i want you to (?:always|never) |^(?:${VERB}|no)\b.*, (?:always|ever)\W*$`,
  String.raw`^${BARE_PLURAL} (?:never|always) (?:go|belong|live)\b|^(?!(?:it|i|this|that)\b)[^,]+, never (?:in|on|from|by|with)\b|\bnever (?:ok|okay|acceptable|allowed) to\b`,
];
/** Something to remember, or that had to be said again. */
const REMINDERS = [
  "^(?:important|rule(?: of thumb)?|remember|reminder|convention|policy|keep in mind)(?::|,| that|(?= we\\b)) (?!(?:the|it|this|there|i) )",
  String.raw`${CLAUSE}(?:${DO_NOT} forget|remember) to (?!(?:commit|push)\b|\w+ (?:it|this|that|them)\b|(?:add|update|remove|delete|fix) the (?!.*\b(?:when|before|after)))`,
  String.raw`\b(?:the|our) (?:pattern|convention|rule|policy|standard)(?: here)? (?:is|was) (?:to|that)\b|^our (?:convention|policy|rule) is\b`,
  String.raw`\b(?:i(?:'ve)? (?:already )?told you|how many times)\b.* (?:to|no|not|never)\b`,
  String.raw`^you (?:keep|always) \w+.*\b(?:stop|${DO_NOT})\b`,
  String.raw`^(?:stop|quit) (?!(?:work|runn|wait|go|look|search|think|try|monitor|watch|poll)ing)\w{2,}ing \w`,
];
/** An order for every case of a kind, or for every time that something happens. */
const GENERAL = [
  String.raw`^(?:every|any(?:thing)?|all)\b(?! (?:of|other|the|these|those|i|you|we|that)\b)[^,]{1,60} ${MODAL}\b(?! (?:to )?pass\b)`,
  String.raw`^(?:every|any(?:thing)?)\b(?! (?:of|other)\b)[^,]{1,60} (?:can|may) be\b`,
  String.raw`^(?:commit messages|commits|prs|pull requests|pr titles|branch names|code comments|new \w+s) ${MODAL}\b|^(?!this)\w+[^su]s must (?:not )?be\b`,
  "^keep (?:commit messages|commits|prs|functions|comments|answers|replies) (?:short|small|brief|concise|atomic|under)",
  String.raw`^(?:whenever|(?:every|each|any) ?time|(?:if|when) (?:there(?:'s| is| are) )?(?:any|you ever))\b.*(?:\b(?:(?:we|you) ${MODAL}|make sure|please)|, ${VERB})\b`,
  String.raw`^(?:when|before|after) (?:you (?!(?:start|begin|finish|do|go|get|are|have|continue|reply)\b)\w+|(?:writ|add|chang|edit|creat|mak|touch|${MILESTONE}t?)ing|every|each|any)\b[^,]*, (?:please )?(?:${VERB}|${DO_NOT})\b(?! (?:it|this|that|them)\b)`,
  String.raw`^(?:you ${MODAL} )?(?:make sure|run|check|ask)\b.* (?:before|after) (?:every|each|any|${MILESTONE}t?ing)\b`,
  `^(?:only |make sure (?:to|you) )?(?:use|avoid|prefer|write|follow|keep) (?!it|this|that).* (?:everywhere|throughout|(?:for|in) (?:all|every) (?!the|of|these)|in (?:this|our) (?:repo|project|codebase))`,
];
const BANS = [
  String.raw`^${DO_NOT} (?:just )?${VERB}\b(?! (?:it|this|that|these|them|anything|any (?:tools?|files?|code|changes?))\b).*\b(?:any|directly|manually|by hand|without|unless|main|master|production|generated|just to|to make|in (?:this|the) (?:repo|project|codebase))\b`,
  `^${DO_NOT} (?:use|add|write|put|include|commit|amend|force.push|log|hard-?code|mock|swallow) ${A_KIND}`,
  `^avoid ${A_KIND}`,
  String.raw`^no (?:more )?(?!(?:need|changes?|errors?|issues?|problems?|luck|results?|output|data|logs?|warnings?|difference)\b)\S+(?: \S+)? in (?:\S+ )?(?:commits|messages|code|comments|tests|prs|docs)\W*$`,
  String.raw`\b(?:better|best|prefer) not to \w+ any\b`,
  String.raw`${CLAUSE}(?:i|we)? ?${DO_NOT} want (?:my|our|any) .*\b(?:to be|in the repo)\b`,
  String.raw`${CLAUSE}you(?:'re| are)? [^,.]{0,30}?(?:${DO_NOT} have access|not (?:allowed|supposed)|(?:must|should)(?: not|n'?t) ${VERB})\b`,
];
/** Sentences about a kind of thing and not about one at hand, whatever their verb. */
const GENERIC = [
  // "Queries must use bound parameters". With a verb such as "show", "should" is mostly a wish for one screen.
  String.raw`^${A_KIND_OF_ARTIFACT} (?:must|should(?: not|n'?t)|ha(?:s|ve) to)\b(?! (?:have|be able)\b)${NOTHING_AT_HAND}`,
  String.raw`^${A_KIND_OF_ARTIFACT} (?:should (?=(?:be|use|follow|have|go|live|start|end|include|say|tell|explain)\b)(?!(?:have \w+ed|be (?:fine|ok|good|green|passing|fixed|\w+ed\W*$))\b)(?!.*\b(?:this|that|here|now)\b)|(?:go|belong|live) (?:in|under|next|beside)\b)`,
  String.raw`^(?:every|each) new \w+ (?:gets|has)\b|^all (?:\S+ )?${ARTIFACTS} (?:go|use|live|belong|are (?:stored|written|named|kept))\b`,
  // "Prefix private methods with an underscore", "use tabs in Go files".
  String.raw`^(?:by default,? )?(?!${GIVES_WORK}(?<!write)|move|generate|sort|split|rename|replace|convert|change|copy|show|display|include|switch)${SHAPING_VERB}${NOTHING_AT_HAND} (?:${A_KIND_OF_ARTIFACT} (?:in|with|as|under|behind)\b|(?<=use ).* (?:for|in) (?!\w+ing )${A_KIND_OF_ARTIFACT})`,
  String.raw`^${DO_NOT} ${SHAPING_VERB} (?:${A_KIND_OF_ARTIFACT}(?! (?:just|only)\b|\W*$|,)${NOTHING_AT_HAND}|anything (?:in|under)\b|(?!it|this|that|anything).* (?:unless i|without (?:my|asking))\b)`,
  String.raw`^only (?:use the .* for ${BARE_PLURAL}|\w+ (?:\S+ ){0,3}(?:when|if) i (?:ask|say|tell))`,
  // "If you add a dependency, tell me": the condition is any such case, and the rest is an order.
  String.raw`^(?:(?:when(?:ever)?|if|(?:any|every|each) ?time) you(?:'re| are)? (?!(?:need|want|have|find|see|get|can|think|hit)\b)\w+(?: about)?|when(?:ever)?(?= an? (?:test|build|check|hook)\b)|(?:before|after) \w+ing) (?:an?|something|anything) [^,]*?(?:, (?:please )?(?:${VERB}|look|fix)| you ${MODAL}| ${VERB} the)\b(?! it\b)`,
  String.raw`^(?:whenever|(?:any|every|each) ?time) you \w+ [^,]* ${VERB} (?:an?|the)\b`,
];
/** How the person or the team likes things done. */
const HABITS = [
  `^we ${DO_NOT} (?:use|allow|commit|push|edit) ${A_KIND}`,
  String.raw`^we (?:only )?use (?!too|so|a lot|more|less)\S+.*(?: (?:here|in this (?:repo|project|codebase))\W*$|, not \w)`,
  String.raw`^in (?:this|our) (?:repo|project|codebase|team),? (?:we (?!have|had|are|need)|${VERB}\b)`,
  String.raw`^we (?:write|name|keep|follow|format|squash|deploy|${DO_NOT} do) (?:all |our )?${BARE_PLURAL}${NOTHING_AT_HAND}|^our ${BARE_PLURAL} follow\b`,
  String.raw`^i(?:'d| would) (?:rather|prefer) you (?:didn'?t |not |never )?${VERB} ${A_KIND}|^i (?:like|want) ${ARTIFACTS} to be\b`,
  `^prefer .* (?:over|to) `,
  String.raw`^i (?:prefer|hate|${DO_NOT} like) (?!option|how|what|when)${A_KIND}[\w -]*[^s\W]s\b`,
];
const OTHER_LANGUAGES = [
  "一律|永[遠远](?:不要|別|别|要|使?用)|絕對不|绝对不|禁止|不准|務必|务必|千萬|千万|(?:以後|以后|今後|今后|每次).{0,20}(?:都要|都用|都這樣|都这样|不要|記得|记得|請|请)|(?:都|一定)不要",
  "(?:今後|これから|常に|必ず|絶対に).*(?:ください|ないで|すること|[てで]$)",
  "(?:항상|앞으로|절대).*(?:줘|세요|지 ?마)",
  "^(?:никогда не|всегда) [а-яё]+(?:ай|яй|уй|и|ь|йте|ите)(?: |$)",
  "^(?:nunca|siempre|sempre) (?:hagas|haz|us[ae]s?|faça|ejecuta|escribe|escreva|modifiques?|rode) |^usa s[ie]+mpre |^non \\w+re mai |^(?:a partir de (?:ahora|agora)|de (?:ahora|agora) (?:en adelante|em diante))",
  String.raw`^(?:ne |n')\S+ jamais |^(?:utilisez?|fais|lancez?) toujours |^(?:toujours|ne jamais) \w+(?:er|ir) |^n'\S+ jamais |^(?:désormais|dorénavant)`,
  "^(?:bitte|verwende|nutze|benutze|schreibe?|mache?|committe|pushe?) (?:\\S+ )?(?:immer|nie(?:mals)?) |^(?:ab (?:jetzt|sofort)|in zukunft) ",
];

/** Wordings that reach beyond the task at hand. */
const STANDING = largePattern(
  [FOR_EVER, REMINDERS, GENERAL, BANS, GENERIC, HABITS, OTHER_LANGUAGES].flat().join("|"),
  "i",
);
/** Words that tie an instruction to the moment. */
const PASSING =
  /\b(?:for now|right now|yet|today|this time|this (?:pr|task|one|branch|commit|session|change|bug|error)|when (?:you(?:'re| are) )?(?:done|finished)|in the (?:above|report|list)|(?:the )?above)\b|^any \w+ (?:that|which|not)\b|這次|这次|暫時|暂时/i;
const ABOUT_IT =
  /\b(?:do(?:ing)?|use|run|like|merge) (?:it|this|that)(?: again)?\W*$|\b(?:y?our|my) own\W*$|^(?:it|this|that)\b/i;
/** "Always use pnpm" is whole with one telling word, where "always check" is not. */
const NAMES_ITS_OBJECT = /^(?:always|never) (?:use|run|edit|touch|commit) \S/i;

/** Whether a sentence gives a standing instruction that can be followed without the talk around it. */
export function isRule(sentence: string): boolean {
  return (
    STANDING.test(sentence) &&
    !PASSING.test(sentence) &&
    !ABOUT_IT.test(sentence.replace(/, (?:please )?(?:stop|don'?t).*/i, "")) &&
    !sentence.endsWith(":") &&
    substanceOf(sentence) >= (sentence.split(" ").length < 5 && !NAMES_ITS_OBJECT.test(sentence) ? 2 : 1)
  );
}

/** Words that limit what may be done, for one task or for all. */
const LIMITS =
  /\b(?:don['’]?t|do not|never|always|must|only|avoid|without|leave|keep|stop|instead|make sure|remember|no more)\b/i;

/** Whether a text may hold an instruction. Unlike `isRule`, it would rather take too much than miss one. */
export function mayInstruct(text: string): boolean {
  return LIMITS.test(text) || STANDING.test(text.slice(0, LONGEST_SENTENCE));
}
