import { readSync } from "node:fs";

const SILENCE_MS = 3000;
/** On a busy machine, a large payload keeps coming for longer than that. */
const MOST_MS = 15_000;
const MAX_BYTES = 128 * 2 ** 20;
const FIRST_BYTES = 64 * 1024;

/** All of standard input, or what has come when it falls silent for three seconds. Rejects when it is over 128 MB. */
export async function readPayload(isTimed: boolean): Promise<string> {
  // Node's streams take a quarter as long to load as Node itself. A plain read cannot be given up, so it is only for
  // a client that has a time limit of its own.
  const start = isTimed ? firstBytes() : Buffer.alloc(0);
  return isJson(`${start}`) ? `${start}` : restOfInput(start);
}

function firstBytes(): Buffer {
  const bytes = Buffer.allocUnsafe(FIRST_BYTES);
  try {
    return bytes.subarray(0, readSync(0, bytes));
  } catch {
    // The input does not block, and nothing has come yet.
    return Buffer.alloc(0);
  }
}

function isJson(text: string): boolean {
  try {
    return text !== "" && JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

function restOfInput(start: Buffer): Promise<string> {
  const { stdin } = process;
  const chunks = [start];
  let { length } = start;
  return new Promise((resolve, reject) => {
    const finish = () => {
      clearTimeout(timer);
      stdin.destroy();
      if (length > MAX_BYTES) reject(new Error("The payload is over 128 MB."));
      else resolve(Buffer.concat(chunks).toString());
    };
    // On a busy machine the time can be up before the first look at the input.
    const timer = setTimeout(() => setImmediate(finish), SILENCE_MS);
    const latest = Date.now() + MOST_MS - SILENCE_MS;
    stdin.on("end", finish).on("error", finish);
    stdin.on("data", (chunk: Buffer) => {
      if (Date.now() < latest) timer.refresh();
      length += chunk.length;
      if (length <= MAX_BYTES) chunks.push(chunk);
    });
  });
}
