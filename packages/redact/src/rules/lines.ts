import { matchAt } from "../sticky.js";

/** What `cat -n`, grep, a diff, a comment or a list puts before a line's own text, indentation included. */
export const GUTTER = String.raw`(?:[\w./@~-]{1,160}[:-]\d{1,7}[:-]|[ \t]{0,12}\d{1,7}(?:[\t→:-]|\\{1,4}t| ?[|│])|[\w./~-]{0,160}\.[\w.-]{1,24}:)?[-+<>#*/ \t]{0,48}`;
/** A line's end, also where a program's source or output has it written out. */
export const BREAK = String.raw`(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n)`;

const LINE_START = new RegExp(String.raw`(?<=(?:^|\n|\\n)${GUTTER}(?:export |ENV |set )?)`, "y");

/** Whether nothing but a gutter stands between the start of the line and `at`. */
export function startsLine(text: string, at: number): boolean {
  return matchAt(LINE_START, text, at) !== null;
}

/** The text from `at` to the end of its line, or the first `most` characters of that. */
export function restOfLine(text: string, at: number, most: number): string {
  const head = text.slice(at, at + most);
  return head.slice(0, /[\r\n]|\\+[rn]/.exec(head)?.index);
}

/** The line up to `at`, or the last `most` characters of that. */
export function lineBefore(text: string, at: number, most: number): string {
  const tail = text.slice(Math.max(0, at - most), at);
  return tail.slice(tail.lastIndexOf("\n") + 1);
}
