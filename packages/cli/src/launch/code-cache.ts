import { closeSync, fsyncSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";

/** V8's compiled code for the program, and how many runs have added to it. */
export interface CachedCode {
  code: Buffer;
  runs: number;
}

/** V8 checks its own version and the length of the source, but not the source itself. */
declare const BUILD_ID: string;
const STAMP = `${BUILD_ID} ${process.version} ${process.arch}`.padEnd(63).slice(0, 63);
const HEADER_BYTES = STAMP.length + 1;

/** Undefined when there is none for this build and this Node. */
export function readCode(path: string): CachedCode | undefined {
  try {
    const bytes = readFileSync(path);
    if (bytes.toString("latin1", 0, STAMP.length) !== STAMP) return undefined;
    return { code: bytes.subarray(HEADER_BYTES), runs: bytes[STAMP.length] ?? 0 };
  } catch {
    return undefined;
  }
}

/** Does nothing where the folder is missing or cannot be written. */
export function saveCode(path: string, runs: number, compile: () => Buffer): void {
  const temporary = `${path}.${process.pid}`;
  try {
    const fd = openSync(temporary, "w", 0o600);
    try {
      writeFileSync(fd, Buffer.concat([Buffer.from(STAMP, "latin1"), Buffer.of(runs), compile()]));
      // V8 trusts what it is given, so a power cut must not leave half of it.
      fsyncSync(fd);
      renameSync(temporary, path);
    } finally {
      closeSync(fd);
      rmSync(temporary, { force: true });
    }
  } catch {
    // The program only starts more slowly.
  }
}
