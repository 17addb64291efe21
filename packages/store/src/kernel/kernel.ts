import { BacktrailError } from "@backtrail/schema";
import { KERNEL } from "./binary.js";
import { type Instance, instantiate } from "./instance.js";
import { KERNEL_SCRIPT } from "./script.js";

/** The functions of ../../kernel, which documents them. Arrays and records are passed by address. */
interface Kernel {
  clear(address: number, bytes: number): void;
  decode(start: number, end: number, count: number, first: number, partLimit: number, into: number): number;
  positions(list: number, index: number, into: number): number;
  either(a: number, b: number, into: number): void;
  subtract(a: number, b: number, into: number): void;
  gather(entries: number, totals: number, partLimit: number, into: number): void;
  intersect(
    shortest: number,
    lists: number,
    count: number,
    indexes: number,
    room: number,
    into: number,
  ): void;
  addCloseness(
    first: number,
    second: number,
    joined: number,
    parts: number,
    count: number,
    room: number,
    scale: number,
    totals: number,
  ): void;
  bestPassages(
    words: number,
    count: number,
    parts: number,
    partCount: number,
    width: number,
    into: number,
  ): void;
  setColumns(codes: number, spans: number, spanCount: number, runs: number, runCount: number): void;
  setDetails(details: number, pages: number): void;
  missingDetails(parts: number, length: number, into: number): number;
  countParts(parts: number, length: number, counts: number): void;
  countQuarters(parts: number, length: number, counts: number, table: number, into: number): number;
  tally(list: number, counted: number, shares: number, sessionCounts: number): number;
  useMatches(blocks: number, room: number, kindWeights: number): void;
  exclude(list: number): void;
  admit(list: number, mask: number, kinds: number, since: number, before: number, hasMatch: number): number;
  collect(partLimit: number): number;
  useTurns(room: number, active: number): void;
  linkTurns(): void;
  add(
    list: number,
    scale: number,
    norms: number,
    tools: number,
    clause: number,
    credit: number,
    share: number,
  ): void;
  settleUnit(earlier: number, later: number, second: number): void;
  bestText(): number;
  chooseLeaders(scoring: number): void;
  scoreAll(scoring: number, sessions: number, parts: number, into: number): void;
  score(index: number, scoring: number, sessions: number, parts: number): number;
  highest(values: number, length: number, count: number, heap: number, into: number): number;
}

/** What the kernel asks about single parts. */
interface Host {
  accepts(part: number): boolean;
  timeOf(part: number): number;
  salienceOf(part: number): number;
}

/** The memory below this stays zero. */
const RESERVED_BYTES = 64;
/** Memory never shrinks, so one that a huge query grew is given up. */
const MOST_KEPT_BYTES = 2 ** 28;

let loaded: (Instance<Kernel> & { buffer: SharedArrayBuffer; dirty: number }) | undefined;
let top = RESERVED_BYTES;
let host: Host | undefined;
/** What stays in the kernel's memory between searches, and the address at which it ends. */
let kept: { owner: WeakRef<object>; value: unknown; end: number } | undefined;
/** While `top` is here, nothing but what is kept has been reserved. */
let floor = RESERVED_BYTES;
let scratchDepth = 0;

function load(): NonNullable<typeof loaded> {
  if (loaded) return loaded;
  const instance = instantiate<Kernel>(KERNEL, KERNEL_SCRIPT, {
    accepts: (part: number) => host?.accepts(part),
    timeOf: (part: number) => host?.timeOf(part),
    salienceOf: (part: number) => host?.salienceOf(part),
  });
  loaded = { ...instance, buffer: instance.bufferOf(0), dirty: 0 };
  return loaded;
}

export function kernel(): Kernel {
  return load().kernel;
}

export function setHost(answers: Host): void {
  host = answers;
}

/** Runs `work`, which must not wait for anything, and then frees all that it reserved, except through `keep`. */
export function withScratch<Result>(work: () => Result): Result {
  const mark = top;
  scratchDepth++;
  try {
    return work();
  } finally {
    top = Math.max(mark, kept?.end ?? 0);
    if (--scratchDepth === 0) {
      host = undefined;
      if ((loaded?.dirty ?? 0) > MOST_KEPT_BYTES) [loaded, kept] = [undefined, undefined];
      floor = kept?.end ?? RESERVED_BYTES;
      top = floor;
    }
  }
}

/**
 * Runs `make` once for an owner, and keeps what it reserves until another owner asks. Ask before reserving anything
 * else, since only then can the last owner's room be used again.
 */
export function keep<Value>(owner: object, make: () => Value): Value {
  if (kept?.owner.deref() !== owner) {
    const isFirst = top === floor;
    if (isFirst) top = RESERVED_BYTES;
    kept = undefined;
    const value = make();
    kept = { owner: new WeakRef(owner), value, end: top };
    if (isFirst) floor = top;
  }
  return kept.value as Value;
}

/** The address of room in the kernel's memory, which may hold anything. What is never touched costs nothing. */
export function reserve(bytes: number): number {
  const state = load();
  const address = top;
  // The kernel reads up to eight bytes at once.
  top += Math.ceil(bytes / 8) * 8 + 8;
  if (top > state.buffer.byteLength) state.buffer = state.bufferOf(top);
  if (top > state.buffer.byteLength) {
    throw new BacktrailError(
      "query_too_broad",
      "The query needs more memory than a search can have. Use fewer or longer prefixes.",
    );
  }
  state.dirty = Math.max(state.dirty, top);
  return address;
}

/** Like `reserve`, but all zeros. */
export function reserveZeros(bytes: number): number {
  const { dirty } = load();
  const address = reserve(bytes);
  if (address < dirty) kernel().clear(address, Math.min(top, dirty) - address);
  return address;
}

interface ArrayType<View> {
  new (buffer: SharedArrayBuffer, address: number, length: number): View;
  BYTES_PER_ELEMENT: number;
}

/** An array that is in the kernel's memory already. */
export function view<View>(type: ArrayType<View>, address: number, length: number): View {
  return new type(load().buffer, address, length);
}

/** A new array of zeros in the kernel's memory. Its `byteOffset` is its address. */
export function zeros<View>(type: ArrayType<View>, length: number): View {
  return view(type, reserveZeros(length * type.BYTES_PER_ELEMENT), length);
}

/** Copies numbers into the kernel's memory, and returns their address. */
export function copyIn(
  type: ArrayType<{ set(values: ArrayLike<number>): void }>,
  values: ArrayLike<number>,
): number {
  const address = reserve(values.length * type.BYTES_PER_ELEMENT);
  view(type, address, values.length).set(values);
  return address;
}
