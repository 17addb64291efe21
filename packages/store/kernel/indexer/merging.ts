// Makes one segment of several that follow one another, and leaves out removed parts.
import { intAt, setInt, setShort, shortAt } from "../arrays";
import { readParts, skipPositions } from "../lists";
import { cursor, readFrom, readVarint } from "../varint";
import { allocate, Bytes, compare, copy, newBytes, roomIn, sizeOf, sortKey } from "./memory";
import { endTerm, list, positions, roomForParts, startSegment } from "./writing";

/** One of the segments, and where the walk through its terms stands. */
@unmanaged
class Input {
  /** The `sortKey` of its term, or `ENDED`. */
  key: u64 = 0;
  term: Bytes = changetype<Bytes>(0);
  /** What to add to its parts. */
  offset: i32 = 0;
  /** How many parts hold the term, and where its list lies. */
  count: i32 = 0;
  start: usize = 0;
  end: usize = 0;
  nextEntry: usize = 0;
  dictionaryEnd: usize = 0;
  listsEnd: usize = 0;
}

/** No byte of UTF-8 has all bits set. */
const ENDED = u64.MAX_VALUE;
/** Golomb codes hold no larger gap. */
const PART_LIMIT = 1 << 30;

let inputs: usize = 0;
let inputCount = 0;
/** A tournament: a binary tree of the inputs with the least terms, with its root at 1 and all inputs as its leaves. */
let tree: usize = 0;
/** A byte for each part below `removedLimit`, which is 1 if it is to be left out. */
let removed: usize = 0;
let removedLimit = 0;
let term = changetype<Bytes>(0);
let isDamaged = false;

export function startMerge(count: i32, removedAt: usize, removedBytes: i32): void {
  inputs = allocate(count * offsetof<Input>());
  tree = allocate(count << 3);
  inputCount = 0;
  removed = removedAt;
  removedLimit = removedBytes;
  term = newBytes(0);
  isDamaged = false;
}

/** The oldest comes first. Its lists follow its dictionary, and a zero follows them. */
export function addInput(dictionary: usize, lists: usize, end: usize, offset: i32): void {
  const input = changetype<Input>(inputs + inputCount++ * offsetof<Input>());
  input.term = newBytes(0);
  input.offset = offset;
  input.nextEntry = dictionary;
  input.dictionaryEnd = lists;
  input.end = lists;
  input.listsEnd = end;
  advance(input);
}

/** Comes after the last input. */
export function startOutput(dictionaryBytes: usize, listBytes: usize): void {
  startSegment(dictionaryBytes, listBytes);
  for (let i = 0; i < inputCount; i++) setInt(tree, inputCount + i, i32(inputs + i * offsetof<Input>()));
  for (let node = inputCount - 1; node > 0; node--) play(node);
}

/**
 * Merges some terms. Returns 1 if there are more, 0 if not, and -1 if an input is damaged.
 * V8 optimises a function only between calls, so one call for all terms would be slow.
 */
export function mergeTerms(most: i32): i32 {
  for (let i = 0; i < most && !isDamaged; i++) {
    const key = winner().key;
    if (key === ENDED) return 0;
    term.end = term.start;
    term.end = copy(roomIn(term, sizeOf(winner().term)), winner().term.start, sizeOf(winner().term));
    do {
      const input = winner();
      addList(input);
      advance(input);
      const index = i32((changetype<usize>(input) - inputs) / offsetof<Input>());
      for (let node = (inputCount + index) >> 1; node > 0; node >>= 1) play(node);
    } while (winner().key === key && orderOf(winner().term, term) === 0);
    endTerm(term.start, sizeOf(term));
  }
  return isDamaged ? -1 : 1;
}

function winner(): Input {
  return changetype<Input>(intAt(tree, 1));
}

/** Of two terms with the same key. */
function orderOf(a: Bytes, b: Bytes): i32 {
  return sizeOf(a) < 8 ? 0 : compare(a.start, sizeOf(a), b.start, sizeOf(b));
}

/** Of equal terms the older input wins, which keeps the parts in order. */
function play(node: i32): void {
  const left = intAt(tree, node * 2);
  const right = intAt(tree, node * 2 + 1);
  const a = changetype<Input>(left);
  const b = changetype<Input>(right);
  let isLeft = a.key < b.key;
  if (a.key === b.key) {
    const order = orderOf(a.term, b.term);
    isLeft = order === 0 ? left < right : order < 0;
  }
  setInt(tree, node, select<i32>(left, right, isLeft));
}

function advance(input: Input): void {
  input.key = ENDED;
  if (input.nextEntry >= input.dictionaryEnd) return;
  const bytes = input.term;
  readFrom(input.nextEntry);
  const shared: u32 = readVarint();
  const added: usize = readVarint();
  const fits = cursor <= input.dictionaryEnd && added <= input.dictionaryEnd - cursor;
  if (!fits || added === 0 || shared > u32(sizeOf(bytes))) {
    isDamaged = true;
    return;
  }
  bytes.end = bytes.start + shared;
  bytes.end = copy(roomIn(bytes, added), cursor, added);
  readFrom(cursor + added);
  input.count = readVarint();
  const size: usize = readVarint();
  if (size > input.listsEnd - input.end || input.count <= 0 || usize(input.count) > size) {
    isDamaged = true;
    return;
  }
  input.start = input.end;
  input.end += size;
  input.nextEntry = cursor;
  input.key = sortKey(bytes.start, sizeOf(bytes));
}

/** Adds the parts and positions of an input's term to those of the term in hand. */
function addList(input: Input): void {
  const end = input.end;
  let kept = list.length;
  roomForParts(input.count);
  let from = readParts(input.start, end, input.count, input.offset, PART_LIMIT, list);
  let to = roomIn(positions, end - input.start);
  if (removedLimit > 0 && from !== 0) {
    for (let i = kept, passed = 0; i < list.length; i++) {
      const part = intAt(list.parts, i);
      const count = shortAt(list.counts, i);
      if (part < removedLimit && load<u8>(removed + part) !== 0) {
        const cut = passed === 0 ? from : min(skipPositions(from, end, passed), end);
        to = copy(to, from, cut - from);
        from = min(skipPositions(cut, end, count), end);
        passed = 0;
        continue;
      }
      passed += count;
      setInt(list.parts, kept, part);
      setShort(list.counts, kept++, count);
    }
    list.length = kept;
  }
  if (from === 0) isDamaged = true;
  else positions.end = copy(to, from, end - from);
}
