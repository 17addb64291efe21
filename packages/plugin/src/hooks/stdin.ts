const WAIT_MS = 3000;
const MAX_BYTES = 128 * 2 ** 20;

/** All of standard input, or what has come after three seconds. Rejects when it is over 128 MB. */
export function readPayload(): Promise<string> {
  const { stdin } = process;
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let length = 0;
    const finish = () => {
      clearTimeout(timer);
      stdin.destroy();
      if (length > MAX_BYTES) reject(new Error("The payload is over 128 MB."));
      else resolve(Buffer.concat(chunks.splice(0)).toString());
    };
    // On a busy machine the time can be up before the first look at the input.
    const timer = setTimeout(() => setImmediate(finish), WAIT_MS);
    stdin.on("end", finish).on("error", finish);
    stdin.on("data", (chunk: Buffer) => {
      length += chunk.length;
      if (length <= MAX_BYTES) chunks.push(chunk);
    });
  });
}
