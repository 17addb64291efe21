import { readSync } from "node:fs";

const SILENCE_MS = 3000;
/** The longest wait for all of the input. On a busy machine, a large payload can take many seconds to arrive. */
const MOST_MS = 15_000;
const POLL_MS = 0.2;
const CHUNK_BYTES = 64 * 1024;
const MAX_BYTES = 128 * 2 ** 20;

/** All of standard input, or what has come when it falls silent for three seconds. Rejects when it is over 128 MB. */
export async function readPayload(): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  const take = (chunk: Buffer) => {
    length += chunk.length;
    if (length <= MAX_BYTES) chunks.push(chunk);
  };
  if (stopBlocking()) poll(take);
  else await stream(take);
  if (length > MAX_BYTES) throw new Error("The payload is over 128 MB.");
  return Buffer.concat(chunks).toString();
}

/**
 * A blocked read cannot be given up, and making `process.stdin` takes half of the time that a hook may add.
 * All that is needed of it is this one call, which Node has under an old name. False where it cannot be made.
 */
function stopBlocking(): boolean {
  type Pipes = { Pipe: new (type: number) => { open(descriptor: number): number } };
  const legacy = process as unknown as { binding(name: string): Pipes };
  if (process.platform === "win32") return false;
  const warnsOfNothing = process.noDeprecation;
  try {
    // Under --pending-deprecation the old name would print a warning, or with --throw-deprecation fail the hook.
    if (!warnsOfNothing) process.noDeprecation = true;
    return new (legacy.binding("pipe_wrap").Pipe)(0).open(0) === 0;
  } catch {
    return false;
  } finally {
    if (!warnsOfNothing) process.noDeprecation = false;
  }
}

function poll(take: (chunk: Buffer) => void): void {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const latest = Date.now() + MOST_MS;
  let deadline = Date.now() + SILENCE_MS;
  do {
    try {
      const length = readSync(0, buffer);
      if (length === 0) return;
      take(Buffer.from(buffer.subarray(0, length)));
      deadline = Math.min(Date.now() + SILENCE_MS, latest);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
    }
  } while (Date.now() < deadline);
}

function stream(take: (chunk: Buffer) => void): Promise<void> {
  const { stdin } = process;
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      stdin.destroy();
      resolve();
    };
    // On a busy machine the time can be up before the first look at the input.
    const timer = setTimeout(() => setImmediate(finish), SILENCE_MS);
    const latest = Date.now() + MOST_MS - SILENCE_MS;
    stdin.on("data", () => Date.now() < latest && timer.refresh());
    stdin.on("data", take).on("end", finish).on("error", finish);
  });
}
