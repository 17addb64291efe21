/** All that is kept of a forgotten text: enough to recognise it, but not to read it. */
export interface TextPrint {
  /** In bytes of UTF-8. */
  length: number;
  /** 32 hex digits. */
  salt: string;
  /** Four hex digits of a rolling hash, which rule out nearly every place cheaply, and then a SHA-256. */
  hash: string;
  /** How many of the first bytes the rolling hash covers. Default: all. */
  window?: number;
  /** It is recognised across line breaks too. */
  wraps?: boolean;
}

/** Where a print's text stands. */
export type Match = [start: number, end: number, print: TextPrint];

/** `node:crypto` takes milliseconds to load, so a hook loads it only once the cheap hash has found a candidate. */
const crypto = () => process.getBuiltinModule("node:crypto");

export function randomSalt(): string {
  return crypto().randomBytes(16).toString("hex");
}

export function printOf(bytes: Buffer, salt: string, window?: number): TextPrint {
  const base = baseOf(salt);
  const rolling = bytes.subarray(0, window).reduce((hash, byte) => Math.imul(hash + byte, base), 0);
  const hash = (rolling >>> 16).toString(16).padStart(4, "0") + digest(salt, bytes);
  return { length: bytes.length, salt, hash, ...(window && window < bytes.length && { window }) };
}

/** Prints with one salt and window, which one pass over the bytes finds together. */
interface Group {
  base: number;
  window: number;
  prints: Map<number, TextPrint[]>;
  /** The keys of `prints` as a table, which is much quicker to ask. */
  isWanted: Uint8Array;
}

/** Makes the function that finds these prints' texts, byte for byte. */
export function finderOf(prints: readonly TextPrint[]): (bytes: Buffer) => Match[] {
  const groups = new Map<string, Group>();
  for (const print of prints) {
    const { salt, window = print.length } = print;
    const group = groups.get(`${salt} ${window}`) ?? {
      base: baseOf(salt),
      window,
      prints: new Map(),
      isWanted: new Uint8Array(2 ** 16),
    };
    groups.set(`${salt} ${window}`, group);
    const rolling = Number.parseInt(print.hash.slice(0, 4), 16);
    group.prints.set(rolling, [...(group.prints.get(rolling) ?? []), print]);
    group.isWanted[rolling] = 1;
  }
  return (bytes) => {
    const matches: Match[] = [];
    for (const group of groups.values()) {
      for (const [start, rolling] of candidates(bytes, group)) {
        for (const print of group.prints.get(rolling) ?? []) {
          const end = start + print.length;
          if (print.hash.endsWith(digest(print.salt, bytes.subarray(start, end))))
            matches.push([start, end, print]);
        }
      }
    }
    return matches;
  };
}

/** The starts of the windows whose rolling hash is wanted. All history passes through this loop. */
function candidates(bytes: Buffer, { base, window, isWanted }: Group): [start: number, rolling: number][] {
  const found: [number, number][] = [];
  const size = bytes.length;
  if (size < window) return found;
  let rolling = 0;
  let power = 1;
  for (let at = 0; at < window; at++) {
    rolling = Math.imul(rolling + (bytes[at] as number), base);
    power = Math.imul(power, base);
  }
  for (let end = window; end < size; end++) {
    if (isWanted[rolling >>> 16] === 1) found.push([end - window, rolling >>> 16]);
    const change = (bytes[end] as number) - Math.imul(bytes[end - window] as number, power);
    rolling = Math.imul(rolling + change, base);
  }
  if (isWanted[rolling >>> 16] === 1) found.push([size - window, rolling >>> 16]);
  return found;
}

function baseOf(salt: string): number {
  return Number.parseInt(salt.slice(0, 8), 16) | 1;
}

function digest(salt: string, bytes: Uint8Array): string {
  return crypto().createHash("sha256").update(salt).update(bytes).digest("hex");
}
