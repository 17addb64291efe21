import { givesCause, sentencesOf, termsOf } from "@backtrail/ranking";
import { plainText, splitBlocks } from "../markdown/parse.js";
import { isProse } from "../markdown/sections.js";
import type { Place, SourceEntry } from "../source.js";
import { clipped } from "../text.js";

/** Words of a source, with their place. */
export interface Quote extends Place {
  text: string;
  /** The prompt that it answers, where it would be unclear without. */
  asked?: string;
  /** How much it is likely to teach. */
  worth: number;
}

const LONGEST_QUOTE = 420;
const LONGEST_PROMPT = 200;
/** Of a longer message, only the start and the end are looked at. */
const LONGEST_MESSAGE = 12_000;

/** An agent's narration and pleasantries, which tell a later reader nothing. */
const CHATTER =
  /^(?:let me|let's|now (?:let|I)|I(?:'ll|’ll| will|'m|’m| am| need to| can| see| don't| apologi[sz]e)|(?:would|do) you|(?:shall|should) I|if you(?:'d|’d| want| like| would)|you(?:'re|’re| are) (?:\w+ )?right|feel free|sorry|hello|hi|hey|thanks?)\b/i;
const INTERJECTION =
  /^(?:perfect|great|excellent|done|good|sure|ok(?:ay)?|understood|got it|committed)[.!]$/i;
/** A short report of routine work, such as "tests pass". */
const ROUTINE = /^(?=.{0,70}$).*\b(?:committed|pushed|tests? (?:now )?pass(?:es|ing)?)\b/i;
/** An agent's praise of its own work says nothing that the next reader can use. */
const PRAISE =
  /\b(?:comprehensive|professional|robust|seamless\w*|cleaner|elegant|maintain(?:s|ing|able)|user-friendly|modern|best practices|as expected|ready (?:for|to)|exactly what|significantly|valuable)\b/gi;

/** The paragraphs and list items of a text, without markup, code blocks and tables. */
export function paragraphsOf(markdown: string): string[] {
  const half = LONGEST_MESSAGE / 2;
  const blocks = splitBlocks(markdown).filter(
    ({ text }) => isProse(text) && !/^\s*[|<{[]|```|\n {4}/.test(text),
  );
  let length = 0;
  const total = blocks.reduce((sum, { text }) => sum + text.length, 0);
  return blocks.flatMap(({ text }) => {
    const isMiddle = length > half && total - length - text.length > half;
    length += text.length;
    return isMiddle
      ? []
      : plainText(withoutSublist(text.slice(0, half))).replace(/^(?:\p{So}|\ufe0f|\s)+/u, "");
  });
}

function withoutSublist(block: string): string {
  return block.replace(/\n\s+(?:[-*+]|\d+\.) .*/s, "");
}

/** The run of whole sentences that starts a paragraph, after any chatter. */
function gistOf(paragraph: string): string {
  let gist = "";
  for (const sentence of sentencesOf(paragraph)) {
    const isChatter = CHATTER.test(sentence) || /[?:：]$/.test(sentence);
    if (gist && (isChatter || gist.length + sentence.length > LONGEST_QUOTE)) break;
    if (gist && ROUTINE.test(sentence)) break;
    if (!isChatter && (gist || !(INTERJECTION.test(sentence) || ROUTINE.test(sentence))))
      gist += gist ? ` ${sentence}` : sentence;
  }
  return clipped(gist, LONGEST_QUOTE);
}

export function placeFieldsOf({ ref, date, label }: Place): Place {
  return { ref, date, label };
}

/** The best few paragraphs of a message or a section. */
export function quotesOf(entry: SourceEntry, prompt: SourceEntry | undefined, isOpening: boolean): Quote[] {
  const asked = prompt && askedIn(prompt, isOpening);
  const isMarked = entry.role === "finding";
  const quotes = paragraphsOf(entry.text).flatMap((paragraph, at): Quote[] => {
    const text = gistOf(paragraph);
    // Scripts without spaces have few words by this count.
    const substance =
      termsOf(text).size +
      (/[`\d]/.test(text) ? 1 : 0) +
      (text.match(/[\u3040-\u9fff\uac00-\ud7af]/g)?.length ?? 0) / 3;
    const isSentence = /[.!。…]["”)`]?$/.test(text);
    if (substance < (isMarked ? 2 : isSentence ? 4 : 8)) return [];
    const worth =
      Math.min(substance, 16) / 8 +
      (givesCause(text) ? 1 : 0) +
      (isMarked ? 3 : -(text.match(PRAISE)?.length ?? 0)) +
      (isSentence ? 0 : -1) +
      (at > 0
        ? 0
        : 0.5 + (isOpening ? 1.5 : 0) + (entry.commits?.length ? 1.5 : entry.files?.length ? 0.5 : 0));
    return worth > 0.5 ? [{ ...placeFieldsOf(entry), text, ...(at === 0 && asked && { asked }), worth }] : [];
  });
  return best(quotes, 2);
}

/** The prompt to quote before a reply: the session's first, or a later one that is short and more than an "ok". */
function askedIn(prompt: SourceEntry, isOpening: boolean): string | undefined {
  const text = paragraphsOf(prompt.text)[0] ?? "";
  if (isOpening) return text.length > 15 ? clipped(text, LONGEST_PROMPT) : undefined;
  return text.length > (/[?？]/.test(text) ? 15 : 30) && text.length <= LONGEST_PROMPT ? text : undefined;
}

/** Those with the highest `worth`, in their original order. */
export function best<Item extends { worth: number }>(items: readonly Item[], count: number): Item[] {
  const kept = new Set(items.toSorted((a, b) => b.worth - a.worth).slice(0, count));
  return items.filter((item) => kept.has(item));
}
