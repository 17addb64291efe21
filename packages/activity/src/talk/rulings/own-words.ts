import { sentencesOf } from "@backtrail/ranking";

/** Of a longer prompt, most is pasted or was written by a program. */
export const LONGEST_TYPED = 1200;
export const LONGEST_SENTENCE = 360;
/** A brief for a model, a pasted document, or a program's template. */
const NOT_TYPED = /^(?:you are (?:an?|the)\b|#{1,6} |[<[{]{2}|<\w+>)/i;
const CODE = /(```|~~~)[\s\S]*?(?:\1|$)|<([a-z][\w-]*)>[\s\S]*?<\/\2>/g;
/** What follows such a line was said by somebody else. */
const BEFORE_PASTE =
  /\b(?:sa(?:id|ys?)|wrote|messages?|comments?|feedback|review|reply|logs?|errors?|warnings?|output|issues?|this|these|below|got|reads?|text|prompt|docs?|readme|translate|rewrite|proofread|summari[sz]e)\b[^.:]{0,40}:(?:\s|$)|\b(?:said|says|wrote|from another agent)\b|(?:如下|訊息|信息|錯誤|错误|說|说)[:：]/i;
const PASTED_LINE =
  /^(?:\s{2,}(?![\s*-])|\t|\s*(?:[>$#|{}[<➜❯⏺⎿│┃✓✗]|\/\/|\d{2,4}[-:/]\d\d|at \S+ \(|\S+:\d+\b|(?:\w*(?:error|exception)|warn(?:ing)?|hint|info|debug|fatal|help)\b\S*:|(?:npm|WARN|ERROR|INFO|FAIL) (?:ERR|warn|\W)))|[│┃]/i;

/** The sentences that the person typed, by line. It stops where pasted text begins, since nothing marks its end. */
export function ownSentences(prompt: string): string[][] {
  const text = prompt.slice(0, LONGEST_TYPED * 8).replace(/^\/[\w:-]+\s+/, "");
  if (NOT_TYPED.test(text)) return [];
  const prose = text.replace(CODE, "\n").trim();
  const lines = prose.split(/\r?\n/, prose.length > LONGEST_TYPED ? 1 : undefined);
  const typed: string[][] = [];
  for (const line of lines) {
    if (PASTED_LINE.test(line) || line.length > LONGEST_TYPED) break;
    const paste = BEFORE_PASTE.exec(line);
    const sentences = sentencesOf(
      line.slice(0, paste?.index).replace(/^\s*(?:[-*+]|\d+[.)]) +|\\$|\*\*/g, ""),
    );
    typed.push(sentences.slice(0, paste ? -1 : undefined).filter(({ length }) => length <= LONGEST_SENTENCE));
    if (paste) break;
  }
  return typed;
}

const LEAD_IN =
  /^(?:(?:ok(?:ay)?|yes|yeah|yep|no(?=[,.!])|that'?s (?:wrong|not right)|nope|nah|for the record|(?:change of plans?|new rule|one more thing|correction)(?=[:,])|tl;?dr|hm+|u+m+|well|so|and|but|also|then|now|oh|hey|great|right|actually|basically|honestly|anyway|btw|fyi|again|sorry|wait|please|pls|(?:did(?: we| i)? ?n[o']?t|how many times)[^,?]*(?=,)|i (?:really |honestly |still |do )?(?:think|feel|believe)(?: that| like)?|(?:另外|還有|还有|然後|然后|好的?|請|请)(?=.))(?:\b|(?<=\P{ASCII}))[\s,.!:，-]*)+/iu;

/** A sentence without the "ok, so I think" that opens it. */
export function withoutLeadIn(sentence: string): string {
  return sentence.replace(LEAD_IN, "");
}

/** What a sentence says itself, without the texts that it quotes. */
export function withoutQuotes(sentence: string): string {
  return sentence.replace(/"[^"]*"|“[^”]*”|「[^」]*」|`[^`]*`|https?:\S+/g, "X").replaceAll("’", "'");
}

const QUESTION =
  /[?？¿]|^(?:wh(?:at|y|ere|ich|o)|how|is|are|was|were|does|did|do (?:you|we|i)|has|have (?:you|we)|(?:should|would|could|can|will|shall)(?:n'?t)? (?:i|we|you|it|this|that|the)|should)\b|\b(?:right|correct)\W*$|[嗎吗呢吧]|是不是|要不要|還是說/i;
const HEDGE =
  /\b(?:maybe|perhaps|might|probably|possibly|idk|not sure|unsure|wonder(?:ing)?|what if|i guess|i suppose|seems?|(?<!(?:verify|check|tell|see|know) )whether|alternatively|or (?:should|maybe))\b|可能|也許|也许|或許|好像/i;

/** Whether a sentence asks or muses, and so settles nothing. */
export function isOpen(sentence: string): boolean {
  return QUESTION.test(sentence) || HEDGE.test(sentence);
}

/** Where a reason begins. "Stay as they are" gives none, and "so I suggest" leads to the choice itself. */
const REASON =
  /[,;]? +(?=(?:because|since|given(?: that)?|so that|otherwise|to (?:avoid|prevent|be consistent)|as (?:it|that|this|we|they)(?! (?:is|are|was|were)(?:[.,;]|$))(?:'s|'re| \w+)|so (?:we|it|they|users?|i) (?!suggest|recommend|propose))\b)|(?:,| [—–-]) (?=th(?:at|is) way\b)|[，,](?=因為|因为|不然|否則|否则|以免)/i;
const EXPLAINS =
  /^(?:th(?:is|at) (?:way|will|would|means|keeps|avoids|lets|makes|achieves)|(?:it|that)(?:'s| is) (?:not|too|just|only|a|simpler|faster|safer|better)|because|otherwise|the reason|因為|因为|不然|這樣|这样)/i;

/** The reason that a sentence gives, or else the one after it. */
export function reasonIn(sentence: string, next = ""): string | undefined {
  const at = REASON.exec(sentence);
  if (at) return sentence.slice(at.index + at[0].length);
  return EXPLAINS.test(next) && !isOpen(next) ? next : undefined;
}

/** A sentence up to its reason. */
export function claimIn(sentence: string): string {
  return sentence.slice(0, REASON.exec(sentence)?.index);
}
