import type { Scanner, Span } from "../span.js";
import { lineBefore, restOfLine } from "./lines.js";

const TAG = /<(\/?)private ?>/gi;
/** How much of the text on each side says whether a tag is used or spoken of. */
const NEAR = 200;
/** Clients keep a copy of a prompt's start as a title, on one line and no longer than this. */
const TITLE_LENGTH = 1000;
const CALLED_A_TAG = /^\s?(?:(?:tags?|blocks?|elements?|markers?|sections?)\b|标签|標籤|タグ|태그)/i;
/** What stands between the two tags in a sentence about them, a regular expression or a template. */
const NO_CONTENT = /^(?:[^\p{L}\d]|\\[sSwWdDn]|\$?\{[\w.]{0,40}\}|%s|\b(?:and|or|to|with|text|content)\b)*$/u;
const JOINED_IN_CODE = /^["'`] ?[+.,] ?[\w$.()]{1,60} ?[+.,] ?["'`]$/;

interface Tag {
  start: number;
  end: number;
}

/** Finds what a person has wrapped in `<private>` tags. A tag that code or prose only mentions hides nothing. */
export function privateTagScanner(): Scanner {
  const mayHoldSecret = (text: string) => text.includes("<") && text.search(TAG) >= 0;
  return {
    mayHoldSecret,
    scan(text) {
      if (!mayHoldSecret(text)) return [];
      const spans: Span[] = [];
      const hide = (start: number, end: number) => spans.push({ start, end, rule: "private" });
      const open: Tag[] = [];
      let isFirst = true;
      for (const match of text.matchAll(TAG)) {
        const tag = { start: match.index, end: match.index + match[0].length };
        const opening = match[1] ? open.at(-1) : undefined;
        if (!match[1]) {
          if (!isQuoted(text, tag)) open.push(tag);
        } else if (!opening) {
          if (isFirst && endsCutText(text, tag))
            hide(tag.start - lineBefore(text, tag.start, NEAR * 5).length, tag.end);
        } else if (!isQuoted(text, tag) || !isSpaced(text, opening)) {
          open.pop();
          if (!onlyNamesBoth(text, opening, tag)) hide(opening.start, tag.end);
        }
        isFirst = false;
      }
      let hiddenTo = 0;
      for (const tag of open) {
        const end = tag.start < hiddenTo ? null : endOfUnclosed(text, tag);
        if (end === null) continue;
        hide(tag.start, end);
        hiddenTo = end;
      }
      return spans;
    },
  };
}

function following(text: string, { end }: Tag): string {
  return text.slice(end, end + NEAR);
}

function isSpaced(text: string, { end }: Tag): boolean {
  return text[end] === " ";
}

/** As in `"<private>"`, in backticks, or between a regular expression's slashes. */
function isQuoted(text: string, tag: Tag): boolean {
  const before = text.charAt(tag.start - 1);
  return /["'`/]/.test(before) && following(text, tag).replace(/^\\+/, "").startsWith(before);
}

function onlyNamesBoth(text: string, opening: Tag, closing: Tag): boolean {
  if (closing.start - opening.end <= NEAR) {
    const between = text.slice(opening.end, closing.start);
    if (NO_CONTENT.test(between) || JOINED_IN_CODE.test(between)) return true;
  }
  const isNamed = (tag: Tag) =>
    CALLED_A_TAG.test(following(text, tag)) ||
    (/\b(?:the|an?|with|by|opening|closing) $/i.test(lineBefore(text, tag.start, 16)) &&
      /^(?:[\s,.;:?)]|$)/.test(following(text, tag)));
  return isNamed(opening) && isNamed(closing);
}

/** The quote of the string literal or the code span that a tag stands in. */
function enclosingQuote(text: string, tag: Tag): string | undefined {
  const line = lineBefore(text, tag.start, NEAR).replace(/(?<=\p{L})'(?=\p{L})/gu, "");
  return ['"', "'", "`"].find((quote) => line.split(quote).length % 2 === 0);
}

/** A closing tag right after a word, in a text that has lost its start. */
function endsCutText(text: string, tag: Tag): boolean {
  const isAttached = /[\p{L}\d][.!?]?$/u.test(lineBefore(text, tag.start, 2));
  return isAttached && !enclosingQuote(text, tag) && !CALLED_A_TAG.test(following(text, tag));
}

/** How far an opening tag hides when its closing tag was cut off or forgotten. Null for a mention. */
function endOfUnclosed(text: string, tag: Tag): number | null {
  const after = following(text, tag);
  if (CALLED_A_TAG.test(after) || after.trim() === "") return null;
  const isTitle = text.length <= TITLE_LENGTH && /^[^\n]*(?:…|\.\.\.)$/.test(text);
  const opensBlock = lineBefore(text, tag.start, 1) === "" && /^\r?\n/.test(after);
  if (isTitle || opensBlock) return text.length;
  const startsText = tag.start === 0 && /^ [\p{L}\d]/u.test(after);
  if (!startsText && !/^[\p{L}\d]/u.test(after)) return null;

  const quote = enclosingQuote(text, tag);
  const inString = quote ? restOfLine(text, tag.end, NEAR * 5).indexOf(quote) : -1;
  if (inString >= 0) return tag.end + inString - Number(text[tag.end + inString - 1] === "\\");
  const blankLine = /\r?\n[ \t\d→]*\r?\n/g;
  blankLine.lastIndex = tag.end;
  return blankLine.exec(text)?.index ?? text.length;
}
