// Writes a segment, which ../../src/postings/segment.ts describes. It is given each term after its parts and positions.
import { List } from "../arrays";
import { MOST_PART_BYTES, writeParts } from "../lists";
import { writeVarint } from "../varint";
import { endBlock } from "./host";
import { allocate, Bytes, copy, newBytes, roomIn, sharedBytes, sizeOf } from "./memory";

/** A search walks one block of each segment's dictionary for each word. */
const BLOCK_BYTES = 768;
const MOST_VARINT_BYTES = 5;

/** The parts of the term in hand, and its positions in them. */
export let list = changetype<List>(0);
export let positions = changetype<Bytes>(0);
let listRoom = 0;
let dictionary = changetype<Bytes>(0);
let lists = changetype<Bytes>(0);
/** The last term of the open block. */
let previous = changetype<Bytes>(0);
let blockStart = 0;

/** The sizes are guesses, which spare copying. */
export function startSegment(dictionaryBytes: usize, listBytes: usize): void {
  dictionary = newBytes(dictionaryBytes);
  lists = newBytes(listBytes);
  positions = newBytes(0);
  previous = newBytes(0);
  list = changetype<List>(allocate(offsetof<List>()));
  list.length = 0;
  listRoom = 0;
  blockStart = 0;
}

export function roomForParts(more: i32): void {
  if (list.length + more <= listRoom) return;
  listRoom = (list.length + more) * 2;
  const parts = allocate(listRoom << 2);
  const counts = allocate(listRoom << 1);
  copy(parts, list.parts, list.length << 2);
  copy(counts, list.counts, list.length << 1);
  list.parts = parts;
  list.counts = counts;
}

/** A term that no part holds is left out. */
export function endTerm(term: usize, length: i32): void {
  if (list.length > 0) {
    const start = roomIn(lists, list.length * MOST_PART_BYTES + sizeOf(positions));
    lists.end = copy(writeParts(list, start), positions.start, sizeOf(positions));

    const shared = sharedBytes(previous.start, term, min(sizeOf(previous), length));
    let at = writeVarint(roomIn(dictionary, length + 4 * MOST_VARINT_BYTES), shared);
    at = copy(writeVarint(at, length - shared), term + shared, length - shared);
    dictionary.end = writeVarint(writeVarint(at, list.length), u32(lists.end - start));
    previous.end = previous.start;
    previous.end = copy(roomIn(previous, length), term, length);
    if (sizeOf(dictionary) - blockStart >= BLOCK_BYTES) closeBlock();
  }
  list.length = 0;
  positions.end = positions.start;
}

function closeBlock(): void {
  blockStart = sizeOf(dictionary);
  endBlock(blockStart, sizeOf(lists), previous.start, sizeOf(previous));
  previous.end = previous.start;
}

/** Ends the segment, and returns where its dictionary starts. Its last block tells the sizes. */
export function endSegment(): usize {
  if (sizeOf(previous) > 0) closeBlock();
  return dictionary.start;
}

export function startOfLists(): usize {
  return lists.start;
}
