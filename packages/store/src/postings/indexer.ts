import { INDEXER } from "../kernel/binary.js";
import { type Instance, instantiate } from "../kernel/instance.js";
import { INDEXER_SCRIPT } from "../kernel/script.js";
import { splitChunk } from "../terms/chunk.js";
import { stemInPlace } from "../terms/stem.js";
import { type DictionaryBlock, damage, type TermSegment, type WrittenSegment } from "./segment.js";

/** The functions of ../../kernel/indexer, which documents them. */
interface IndexerKernel {
  allocate(bytes: number): number;
  freeFrom(address: number): void;
  start(isUsed: boolean): void;
  roomForText(bytes: number): number;
  split(size: number, isCode: boolean): number;
  lastDigest(): number;
  dropTokens(): void;
  termAt(start: number, size: number): number;
  addToken(token: number, hash: number): void;
  invert(): void;
  startMerge(count: number, removed: number, removedBytes: number): void;
  addInput(dictionary: number, lists: number, end: number, offset: number): void;
  startOutput(dictionaryBytes: number, listBytes: number): void;
  mergeTerms(most: number): number;
  endSegment(): number;
  startOfLists(): number;
}

/** The text of a part. */
export interface PartText {
  text: string;
  /** Count each whole identifier once. Code repeats them, and their parts still count each time. */
  isCode?: boolean;
}

/** What is known of a text once it is split. */
interface SplitText {
  /** How many terms it has, whole identifiers aside. */
  length: number;
  /** Equal for texts that differ only in numbers, capitals, punctuation and spacing. */
  digest: number;
}

/** Beyond this, the words that were met are forgotten. */
const MOST_WORD_BYTES = 16 * 2 ** 20;
const MOST_REMEMBERED_CHUNKS = 20_000;
/** Longer chunks are sentences without spaces, or encoded data, and will not come again. */
const LONGEST_REMEMBERED_CHUNK = 64;
/** More than the tokenizer's longest term takes, even if each of its letters unfolds into many. */
const TERM_ROOM = 4096;
const TERMS_AT_ONCE = 256;

let shared: WeakRef<Indexer> | undefined;

/**
 * Splits, inverts and merges, in WebAssembly. A segment that it returns lies in its memory, and lasts until the next call.
 */
export class Indexer {
  readonly #instance: Instance<IndexerKernel>;
  readonly #kernel: IndexerKernel;
  readonly #term: number;
  readonly #wordsStart: number;
  /** For a chunk that the tokenizer split, pairs of a token and its hash. */
  readonly #chunks = new Map<string, number[]>();
  #memory: Buffer;
  #blocks: DictionaryBlock[] = [];

  /** One for the whole thread, for as long as anything holds it. Its memory never shrinks, so it is let go after that. */
  static shared(): Indexer {
    const indexer = shared?.deref() ?? new Indexer();
    shared = new WeakRef(indexer);
    return indexer;
  }

  private constructor() {
    this.#instance = instantiate<IndexerKernel>(INDEXER, INDEXER_SCRIPT, {
      grow: (bytes: number) => this.#grow(bytes >>> 0),
      stem: (word: number, length: number) => stemInPlace(this.#memory, word, length),
      splitOther: (start: number, end: number) => this.#splitOther(start, end),
      endBlock: (end: number, listsEnd: number, term: number, length: number) => {
        this.#blocks.push({ end, listsEnd, lastTerm: this.#view(term, length).slice() });
      },
    });
    this.#kernel = this.#instance.kernel;
    this.#memory = Buffer.from(this.#instance.bufferOf(0));
    this.#term = this.#kernel.allocate(TERM_ROOM);
    this.#wordsStart = this.#kernel.allocate(0);
    this.#kernel.start(false);
  }

  /** How many terms a text has, whole identifiers aside. */
  lengthOf(text: string): number {
    this.#prepare();
    return this.#split({ text }).length;
  }

  /** Makes a segment of some parts, which it counts from 0. */
  invert(texts: readonly PartText[]): { segment: WrittenSegment; parts: SplitText[] } {
    this.#prepare();
    const parts = texts.map((text) => this.#split(text));
    return { segment: this.#write(() => this.#kernel.invert()), parts };
  }

  /**
   * Makes one segment of several that follow one another. It counts from where the first does.
   *
   * @param removed - Parts to leave out, in ascending order. A term that only they hold goes with them.
   */
  merge(segments: readonly TermSegment[], removed: readonly number[] = []): WrittenSegment {
    const kernel = this.#kernel;
    const first = segments[0]?.first ?? 0;
    return this.#write(() => {
      const markBytes = (removed.at(-1) ?? first - 1) + 1 - first;
      const marks = this.#view(kernel.allocate(markBytes), markBytes).fill(0);
      for (const part of removed) marks[part - first] = 1;
      kernel.startMerge(segments.length, marks.byteOffset, markBytes);
      let [dictionaries, lists] = [0, 0];
      for (const segment of segments) {
        const { dictionaryBytes, listBytes } = segment;
        const size = dictionaryBytes + listBytes;
        const start = kernel.allocate(size);
        segment.copyTo(this.#view(start, size));
        this.#memory.fill(0, start + size, start + size + 8);
        kernel.addInput(start, start + dictionaryBytes, start + size, segment.first - first);
        dictionaries += dictionaryBytes;
        lists += listBytes;
      }
      // Parts lie further apart in merged lists, which takes more bits. Room that is never touched costs nothing.
      kernel.startOutput(dictionaries + TERM_ROOM, lists * 2);
      for (let status = 1; status > 0; ) {
        status = kernel.mergeTerms(TERMS_AT_ONCE);
        if (status < 0) throw damage();
      }
    });
  }

  #prepare(): void {
    const kernel = this.#kernel;
    const top = kernel.allocate(0);
    if (top > MOST_WORD_BYTES) this.#forgetWords();
    else kernel.freeFrom(top);
    kernel.dropTokens();
  }

  #forgetWords(): void {
    this.#kernel.freeFrom(this.#wordsStart);
    this.#kernel.start(true);
    this.#chunks.clear();
  }

  #split({ text, isCode = false }: PartText): SplitText {
    const kernel = this.#kernel;
    const room = text.length * 3;
    const start = kernel.roomForText(room);
    const length = kernel.split(this.#memory.write(text, start, room), isCode);
    return { length, digest: kernel.lastDigest() };
  }

  #splitOther(start: number, end: number): void {
    const chunk = this.#memory.toString("utf8", start, end);
    let tokens = this.#chunks.get(chunk);
    if (!tokens) {
      tokens = splitChunk(chunk, (term) =>
        this.#kernel.termAt(this.#term, this.#memory.write(term, this.#term, TERM_ROOM)),
      );
      if (this.#chunks.size >= MOST_REMEMBERED_CHUNKS) this.#chunks.clear();
      if (end - start <= LONGEST_REMEMBERED_CHUNK) this.#chunks.set(chunk, tokens);
    }
    for (let i = 0; i < tokens.length; i += 2)
      this.#kernel.addToken(tokens[i] as number, tokens[i + 1] as number);
  }

  #write(fill: () => void): WrittenSegment {
    const kernel = this.#kernel;
    const mark = kernel.allocate(0);
    const blocks: DictionaryBlock[] = [];
    this.#blocks = blocks;
    try {
      fill();
      const dictionary = this.#view(kernel.endSegment(), blocks.at(-1)?.end ?? 0);
      kernel.freeFrom(mark);
      return { dictionary, lists: this.#view(kernel.startOfLists(), blocks.at(-1)?.listsEnd ?? 0), blocks };
    } catch (error) {
      // Words may have been left with their numbers in this segment.
      this.#forgetWords();
      throw error;
    }
  }

  #view(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#memory.buffer, address, length);
  }

  #grow(bytes: number): number {
    this.#memory = Buffer.from(this.#instance.bufferOf(bytes));
    if (bytes <= this.#memory.length) return this.#memory.length;
    throw new RangeError("Indexing needs more memory than this process may have.");
  }
}
