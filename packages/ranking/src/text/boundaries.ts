import { Role, roleAt, widthAt } from "./characters.js";

/** Whether the capital at an offset starts a new part of an identifier, given the role before it. */
export function startsPart(text: string, at: number, previous: number): boolean {
  if (previous === Role.lower) return true;
  if (roleAt(text, at + 1) !== Role.lower) return false;
  // `XMLHttp` splits before its last capital, but `URLs` is one word.
  return text[at + 1] !== "s" || roleAt(text, at + 2) === Role.lower;
}

function isSpelling(role: number): boolean {
  return role === Role.lower || role === Role.upper || role === Role.digit || role === Role.mark;
}

/** Whether an offset lies anywhere but inside a word or a part of an identifier. */
export function isBoundary(text: string, at: number): boolean {
  const role = roleAt(text, at);
  if (!isSpelling(role)) return true;
  const previous = roleAt(text, widthAt(text, at - 2) === 2 ? at - 2 : at - 1);
  if (!isSpelling(previous)) return true;
  return role === Role.upper && startsPart(text, at, previous === Role.mark ? Role.lower : previous);
}

/** Where the part that starts at an offset ends. Each character of an unspaced script is a part. */
export function endOfPart(text: string, start: number): number {
  let at = start + widthAt(text, start);
  if (roleAt(text, start) === Role.unspaced) return at;
  // Most parts are plain lower case, and in a cold process every call counts.
  for (let code = text.charCodeAt(at); code >= 97 && code <= 122; ) code = text.charCodeAt(++at);
  while (!isBoundary(text, at)) at += widthAt(text, at);
  return at;
}

/** Where the first part at or after an offset starts, or the length of the text. */
export function startOfPart(text: string, from: number): number {
  let at = from;
  for (; at < text.length; at += widthAt(text, at)) {
    const role = roleAt(text, at);
    if (role !== Role.separator && role !== Role.joiner && role !== Role.mark) break;
  }
  return at;
}
