import { fstatSync, statSync, writeSync } from "node:fs";

/** Standard output or standard error. */
export interface Output {
  isTerminal: boolean;
  columns: number;
  /** False when the reader has gone. */
  write(text: string): boolean;
}

/** Making `process.stdout` takes several milliseconds, so a pipe or a file is written directly. */
export function openOutput(fd: 1 | 2): Output {
  const stream = isDevice(fd) ? (fd === 1 ? process.stdout : process.stderr) : undefined;
  if (stream?.isTTY)
    return {
      isTerminal: true,
      columns: stream.columns || 80,
      write: (text) => stream.write(text) || stream.writable,
    };
  return { isTerminal: false, columns: Infinity, write: (text) => writeAll(fd, Buffer.from(text)) };
}

function isDevice(fd: number): boolean {
  try {
    const stats = fstatSync(fd);
    return (
      stats.isCharacterDevice() && (process.platform === "win32" || stats.rdev !== statSync("/dev/null").rdev)
    );
  } catch {
    return false;
  }
}

function writeAll(fd: number, bytes: Buffer): boolean {
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // The reader has seen enough, as `head` does.
      if (code === "EPIPE" || code === "EOF" || code === "ECONNRESET") return false;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  return true;
}
