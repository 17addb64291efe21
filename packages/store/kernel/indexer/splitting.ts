// Splits ASCII as the tokenizer of @backtrail/ranking does, which a test checks, and leaves the rest to the host.
import { splitOther } from "./host";
import { allocate, Bytes, copy, newBytes, roomIn } from "./memory";
import { find, learn, SMALL, startWords, WORD_ROOM, Word } from "./words";

const LOWER = 1;
const UPPER = 2;
const DIGIT = 4;
const JOINER = 8;
const BEYOND_ASCII = 16;
const ALPHANUMERIC = LOWER | UPPER | DIGIT;

const SPACE = 0x20;
const HYPHEN = 0x2d;
const UNDERSCORE = 0x5f;
const LETTER_S = 0x73;
/** `STYLE_MARKS` and `LONGEST_WHOLE` of ../../src/terms/spelling.ts. */
const CAMEL = 0x23;
const SNAKE = 0x24;
const KEBAB = 0x25;
const LONGEST_WHOLE = 35;
/** The tokenizer cuts longer parts, and tells them from encoded data. */
const LONGEST_PART: usize = 64;

/** A token is the address of a term, with this bit set for a whole identifier. */
export const WHOLE = 1;
/** Or it is one of these, which start a part. */
export const TALK = 0;
export const CODE = 2;

/** Those of all texts since the last segment. */
export let tokens = changetype<Bytes>(0);
let text = changetype<Bytes>(0);
let classes: usize = 0;
/** The letters of the identifier in hand, and the lengths of its parts. */
let whole: usize = 0;
let partLengths: usize = 0;
let length = 0;
let digest = 0;

/** Starts with no word known. See `startWords`. */
export function start(isUsed: bool): void {
  startWords(isUsed);
  classes = allocate(256);
  for (let byte: u32 = 0; byte < 256; byte++) store<u8>(classes + byte, classOf(byte));
  whole = allocate(WORD_ROOM);
  partLengths = allocate(WORD_ROOM);
  text = newBytes(1 << 16);
  tokens = newBytes(1 << 16);
}

function classOf(byte: u32): i32 {
  if (byte - 0x61 < 26) return LOWER;
  if (byte - 0x41 < 26) return UPPER;
  if (byte - 0x30 < 10) return DIGIT;
  return byte === HYPHEN || byte === UNDERSCORE ? JOINER : byte > 127 ? BEYOND_ASCII : 0;
}

function classAt(at: usize): i32 {
  return load<u8>(classes + load<u8>(at));
}

/** Where the host is to write the next text. */
export function roomForText(bytes: i32): usize {
  return roomIn(text, bytes);
}

/** Adds the tokens of that text as a part. Returns how many terms it has, whole identifiers aside. */
export function split(size: i32, isCode: bool): i32 {
  const end = text.start + size;
  store<u8>(end, SPACE);
  length = 0;
  digest = 0;
  push(isCode ? CODE : TALK);
  for (let at = text.start; at < end; at++) {
    const kind = classAt(at);
    if (kind === 0) continue;
    const from = at;
    if (kind & ALPHANUMERIC) at = endOfPart(from);
    if (classAt(at) === 0 && at - from <= LONGEST_PART) addWord(from, at);
    else at = addCompound(from);
  }
  return length;
}

/** Of the last text. It is equal for texts that differ only in numbers, capitals, punctuation and spacing. */
export function lastDigest(): i32 {
  return digest;
}

export function dropTokens(): void {
  tokens.end = tokens.start;
}

/** For the host: the address of the term that it has written. */
export function termAt(start: usize, size: i32): Word {
  return find(start, size, 0);
}

/** Adds a term, or with `WHOLE` an identifier. A hash of 0 leaves the digest alone. */
export function addToken(token: usize, hash: i32): void {
  push(token);
  length += 1 - i32(token & WHOLE);
  digest = select<i32>(digest * 31 + hash, digest, hash !== 0);
}

function push(token: usize): void {
  const at = tokens.end < tokens.limit ? tokens.end : roomIn(tokens, 4);
  store<usize>(at, token);
  tokens.end = at + 4;
}

function addWord(start: usize, end: usize): void {
  const word = find(start, i32(end - start), SMALL);
  if (word.term === 0) learn(word);
  addToken(word.term, word.hash);
}

function endOfPart(start: usize): usize {
  let at = start + 1;
  while (classAt(at) & (LOWER | DIGIT) || (classAt(at) === UPPER && !startsPart(at))) at++;
  return at;
}

/** The tokenizer's rule for a capital: `XMLHttp` splits before its last one, but `URLs` is one word. */
function startsPart(at: usize): bool {
  if (classAt(at - 1) === LOWER) return true;
  if (classAt(at + 1) !== LOWER) return false;
  return load<u8>(at + 1) !== LETTER_S || classAt(at + 2) === LOWER;
}

/** Adds a run of text without separators that is more than one plain word, and returns where it ends. */
function addCompound(start: usize): usize {
  let isSimple = true;
  let end = start;
  for (let joiner = start - 1; classAt(end) !== 0; end++) {
    // U+2000 to U+2BFF are punctuation, arrows and box drawing, which logs are full of.
    if (load<u8>(end) === 0xe2 && load<u8>(end + 1) < 0xb0) {
      for (let i = 0; i < 3; i++) store<u8>(end + i, SPACE);
      break;
    }
    if (classAt(end) === JOINER) joiner = end;
    if (classAt(end) === BEYOND_ASCII || end - joiner > LONGEST_PART) isSimple = false;
  }
  if (!isSimple) splitOther(start, end);
  else for (let at = start; at < end; ) at = classAt(at) === JOINER ? at + 1 : addIdentifier(at);
  return end;
}

/** Returns where it ends. */
function addIdentifier(start: usize): usize {
  let mark = CAMEL;
  let parts = 0;
  let letters = 0;
  let end = start;
  for (let from = start; classAt(from) & ALPHANUMERIC; parts++) {
    if (from > end && mark === CAMEL) mark = load<u8>(end) === HYPHEN ? KEBAB : SNAKE;
    end = endOfPart(from);
    addWord(from, end);
    const size = i32(end - from);
    if (letters + size <= LONGEST_WHOLE) {
      for (let i = 0; i < size; i += 8)
        store<u64>(whole + letters + i, load<u64>(from + i, 0, 1) | SMALL, 0, 1);
      store<u8>(partLengths + parts, size < 10 ? 0x30 + size : 0x61 + size - 10);
    }
    letters += size;
    from = end;
    if (load<u8>(from) === HYPHEN) from++;
    else while (load<u8>(from) === UNDERSCORE) from++;
  }
  if (parts > 1 && letters <= LONGEST_WHOLE) {
    store<u8>(whole + letters, mark);
    copy(whole + letters + 1, partLengths, parts - 1);
    const word = find(whole, letters + parts, 0);
    if (word.term === 0) learn(word);
    push(word.term | WHOLE);
  }
  return end;
}
