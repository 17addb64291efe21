import { hash } from "@backtrail/schema";
import { type ByteSource, readFully } from "./bytes.js";

const EDGE_BYTES = 1024;

/** The first and last bytes read so far, as Latin-1 text. Their hash shows whether a file was rewritten. */
export interface Fingerprint {
  readonly head: string;
  readonly tail: string;
}

/** The fingerprint of no bytes. */
export const EMPTY_FINGERPRINT: Fingerprint = { head: "", tail: "" };

/** The fingerprint after `bytes` have been read too. */
export function extend({ head, tail }: Fingerprint, bytes: Buffer): Fingerprint {
  return {
    head: head + bytes.toString("latin1", 0, EDGE_BYTES - head.length),
    tail: (tail + bytes.toString("latin1", Math.max(bytes.length - EDGE_BYTES, 0))).slice(-EDGE_BYTES),
  };
}

/** The fingerprint of a source's first `offset` bytes, or undefined when it is shorter. */
export function fingerprintAt(source: ByteSource, offset: number): Fingerprint | undefined {
  const size = Math.min(offset, EDGE_BYTES);
  const edge = (position: number) => readFully(source, Buffer.allocUnsafe(size), position).toString("latin1");
  const head = edge(0);
  const tail = edge(offset - size);
  return tail.length === size ? { head, tail } : undefined;
}

/** What a cursor keeps of a fingerprint. */
export function checkOf({ head, tail }: Fingerprint): string {
  return hash(hash(0, head), tail).toString(36);
}
