/*
 * Images, signatures and encrypted reasoning are base64, which a fast compressor spends much time on and hardly
 * shrinks. So long runs of it are taken out of a frame and kept as the bytes that they stand for.
 */

/** A frame's content without its runs. */
export interface SplitContent {
  rest: Buffer;
  /** For each run: where it belongs in `rest`, and the offset and length of its bytes in `binary`. */
  table: number[];
  binary: Buffer;
}

const ALPHABET = new Uint8Array(256);
for (const byte of Buffer.from("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")) {
  ALPHABET[byte] = 1;
}
const SHORTEST_RUN = 192;
/** Every run holds a whole stretch of this length that starts at a multiple of it. */
const PROBE = SHORTEST_RUN / 2;
/** Random base64 has about 50 in one probe. Hex and repetitive data have fewer, and compress better as text. */
const FEWEST_DISTINCT = 36;

/** Null when there is no run to take out. */
export function splitRuns(content: Buffer): SplitContent | null {
  const pieces: Buffer[] = [];
  const decoded: Buffer[] = [];
  const table: number[] = [];
  // Claude Code writes an image that it reads twice on one line.
  const offsets = new Map<string, number>();
  let [taken, restLength, binaryLength] = [0, 0, 0];
  for (let probe = 0; probe < content.length; probe += PROBE) {
    if (!mayBeRun(content, probe)) continue;
    let end = endOfRun(content, probe);
    if (end - probe < PROBE) continue;
    let start = probe;
    while (start > taken && ALPHABET[content[start - 1] as number] === 1) start--;
    probe = end;
    // Whole groups of four, with no padding, come back exactly.
    end -= (end - start) % 4;
    if (end - start < SHORTEST_RUN || !looksRandom(content, ((start + end - PROBE) / 2) | 0)) continue;

    const run = content.toString("latin1", start, end);
    const size = (run.length / 4) * 3;
    const offset = offsets.get(run) ?? binaryLength;
    if (offset === binaryLength) {
      offsets.set(run, offset);
      decoded.push(Buffer.from(run, "base64"));
      binaryLength += size;
    }
    pieces.push(content.subarray(taken, start));
    restLength += start - taken;
    table.push(restLength, offset, size);
    taken = end;
  }
  if (table.length === 0) return null;
  return { rest: Buffer.concat([...pieces, content.subarray(taken)]), table, binary: Buffer.concat(decoded) };
}

/** The content from `start` up to `end`, which are offsets in `rest`. */
export function joinRuns({ rest, table, binary }: SplitContent, start = 0, end = rest.length): Buffer {
  const pieces: Buffer[] = [];
  let from = start;
  for (let i = 0; i < table.length && (table[i] as number) <= end; i += 3) {
    const place = table[i] as number;
    if (place < start) continue;
    const offset = table[i + 1] as number;
    const run = binary.toString("base64", offset, offset + (table[i + 2] as number));
    pieces.push(rest.subarray(from, place), Buffer.from(run, "latin1"));
    from = place;
  }
  return pieces.length === 0
    ? rest.subarray(start, end)
    : Buffer.concat([...pieces, rest.subarray(from, end)]);
}

/** Nearly all text fails this test, which has no branch to mispredict. */
function mayBeRun(content: Buffer, from: number): boolean {
  if (from + PROBE > content.length) return false;
  let all = 1;
  for (let at = from; at < from + PROBE; at += 6) all &= ALPHABET[content[at] as number] as number;
  return all === 1;
}

function endOfRun(content: Buffer, from: number): number {
  const { length } = content;
  let at = from;
  while (at < length && ALPHABET[content[at] as number] === 1) at++;
  return at;
}

const seen = new Uint8Array(128);

function looksRandom(content: Buffer, from: number): boolean {
  seen.fill(0);
  let distinct = 0;
  for (let at = from; at < from + PROBE; at++) {
    distinct += 1 - (seen[content[at] as number] as number);
    seen[content[at] as number] = 1;
  }
  return distinct >= FEWEST_DISTINCT;
}
