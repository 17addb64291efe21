const SILENCE_MS = 3000;
/** On a busy machine, a large payload keeps coming for longer than that. */
const MOST_MS = 15_000;
const MAX_BYTES = 128 * 2 ** 20;

/** All of standard input, or what has come when it falls silent for three seconds. Rejects when it is over 128 MB. */
export function readPayload(): Promise<string> {
  const { stdin } = process;
  const chunks: Buffer[] = [];
  let length = 0;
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
