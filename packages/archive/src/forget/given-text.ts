import { stripVTControlCharacters } from "node:util";
import { BacktrailError } from "@backtrail/schema";
import { decodeText } from "@backtrail/schema/files";
import { Tombstones } from "@backtrail/schema/log";

const SHORTEST_TEXT = 4;
const LONGEST_TEXT = 100_000;
const MOST_LINES = 500;
/** From this length, a run of characters or a passphrase is unlikely to stand in history for another reason. */
const [DISTINCT_WORD, DISTINCT_PHRASE] = [8, 16];
/** The lines around an armoured key, and the headers inside it. */
const ARMOUR = /^(?:-{4,} ?(?:BEGIN|END) .*|Proc-Type: .*|Version: .*)$/;
/** Matches a line that is indented, or opens or closes a block, which shows that the text is code or a document. */
const STRUCTURE = /^[ \t]+\S|[{[(;]\s*$|^[}\])]|^-{4,} ?BEGIN /m;

/** The whole of what `forget --text` was given, or one of its lines. */
export interface GivenText {
  text: string;
  /** Counts from 1. Null for the whole. */
  line: number | null;
  /** Masking it on its own would hit unrelated history, so it goes only as a part of the whole. */
  isOrdinary: boolean;
}

/**
 * Splits a text, or the bytes of a file, into what `planForget` looks for. Its errors never repeat the text.
 *
 * @param withoutEscapes - Takes out a terminal's colour codes.
 */
export function givenTexts(
  input: string | Uint8Array,
  withoutEscapes = stripVTControlCharacters,
): GivenText[] {
  // Copying from a page or a terminal brings colour codes and invisible characters along.
  const trimmed = (text: string) =>
    withoutEscapes(text).replace(/^[\s\p{Cf}]+|(?<![\s\p{Cf}])[\s\p{Cf}]+$/gu, "");
  const refuse = (rule: string) =>
    new BacktrailError("invalid_argument", (named) => `${named("text")} must be ${rule}.`);
  const decoded = typeof input === "string" ? input : decodeText(input);
  if (decoded.length > LONGEST_TEXT)
    throw refuse("at most 100,000 characters long. Forget its session, or a part at a time");
  if (decoded.includes("\0") || (typeof input !== "string" && decoded.includes("\uFFFD")))
    throw refuse("in UTF-8, or in UTF-16 with a byte order mark. Save the file as UTF-8");
  const whole = trimmed(decoded);
  if (isTooShort(whole)) throw refuse(`at least ${SHORTEST_TEXT} characters long`);
  if (isPartOfMask(whole)) throw refuse(`more than a part of the mask ${Tombstones.MASK}`);

  const isDocument = STRUCTURE.test(whole);
  const lines = decoded
    .split(/\r\n?|\n/)
    .map((line, index) => ({ text: trimmed(line), line: index + 1 }))
    .filter(({ text }) => text !== "");
  if (lines.length > MOST_LINES) throw refuse(`at most ${MOST_LINES} lines long. Forget a part at a time`);
  return [
    { text: whole, line: null, isOrdinary: false },
    ...(lines.length > 1 ? lines : []).map((line) => ({
      ...line,
      isOrdinary: isOrdinary(line.text, isDocument),
    })),
  ];
}

function isTooShort(text: string): boolean {
  return Buffer.byteLength(text.replace(/[\r\n]/g, "")) < SHORTEST_TEXT;
}

function isPartOfMask(text: string): boolean {
  return Tombstones.MASK.toLowerCase().includes(text.toLowerCase());
}

function isOrdinary(line: string, isDocument: boolean): boolean {
  if (isTooShort(line) || isPartOfMask(line) || ARMOUR.test(line) || !/[\p{L}\d]/u.test(line)) return true;
  const isOneWord = !/\s/.test(line) && !(isDocument && /[,;:{}()[\]>]$/.test(line));
  if (isOneWord) return line.length < DISTINCT_WORD && (isDocument || !/\d/.test(line));
  if (!isDocument && line.length >= DISTINCT_PHRASE) return false;
  const words = line.split(/[\s"'`,;:=(){}[\]<>]+/);
  return !words.some((word) => word.length >= DISTINCT_WORD && /\d/.test(word) && /\p{L}/u.test(word));
}
