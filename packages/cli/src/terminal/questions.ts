import { BacktrailError } from "@backtrail/memory";

/** Whether a person can be asked. */
export function hasPerson(): boolean {
  return process.stdin.isTTY === true;
}

/** Asks on the terminal. An interrupt or the end of input gives an empty answer. */
export async function ask(question: string, { isSecret = false } = {}): Promise<string> {
  const [{ createInterface }, { Writable }] = await Promise.all([
    import("node:readline"),
    import("node:stream"),
  ]);
  const output = isSecret ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  // Creating the interface turns off the terminal's echo, so the question is printed only afterwards.
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  if (isSecret) process.stderr.write(question);
  try {
    return await new Promise((resolve) => {
      lines.on("SIGINT", () => resolve("")).on("close", () => resolve(""));
      lines.question(question, resolve);
    });
  } finally {
    lines.close();
    if (isSecret) process.stderr.write("\n");
  }
}

/** A new passphrase is asked for twice, since a slip would lock the backup for good. */
export async function askPassphrase(purpose: "encrypt" | "decrypt"): Promise<string> {
  const passphrase = await ask("Passphrase: ", { isSecret: true });
  if (purpose === "decrypt" || !passphrase || passphrase === (await ask("Once more: ", { isSecret: true })))
    return passphrase;
  throw new BacktrailError("invalid_argument", "The two passphrases differ. Nothing was written.");
}
