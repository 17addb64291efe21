import { closeSync, createReadStream, openSync, readFileSync, readSync } from "node:fs";
import * as web from "node:stream/web";
import { BacktrailError } from "@backtrail/schema";
import { decodeText } from "@backtrail/schema/files";
import type { FolderSettings } from "../folder/data-folder.js";
import { damagedBackup } from "./container.js";
import type { BackupOptions } from "./options.js";

const PASSPHRASE_VARIABLE = "BACKTRAIL_PASSPHRASE";

export const START_BYTES = 256;

type Chunks = AsyncIterable<Uint8Array>;

const streamOf = (chunks: Chunks) => web.ReadableStream.from(chunks) as unknown as ReadableStream<Uint8Array>;

/** The first bytes of a file, which tell what it is. */
export function startOf(path: string): string {
  const descriptor = openSync(path, "r");
  try {
    const start = Buffer.alloc(START_BYTES);
    return start.toString("latin1", 0, readSync(descriptor, start));
  } finally {
    closeSync(descriptor);
  }
}

export function isEncrypted(path: string): boolean {
  return startOf(path).startsWith("age-encryption.org/");
}

/** Makes the function that encrypts a backup, or null when that is not asked for. */
export async function encryption(
  settings: FolderSettings,
  options: BackupOptions,
): Promise<((plain: Chunks) => Promise<Chunks>) | null> {
  const recipients = options.recipients ?? [];
  const hasPassphrase = options.passphraseFile !== undefined || typeof options.passphrase === "string";
  if (!options.encrypt && !hasPassphrase && recipients.length === 0) return null;
  if (hasPassphrase && recipients.length > 0)
    throw new BacktrailError(
      "invalid_argument",
      "A backup is encrypted to recipients or with a passphrase, not both.",
    );
  const encrypter = new (await import("age-encryption")).Encrypter();
  for (const recipient of recipients) {
    try {
      encrypter.addRecipient(recipient.trim());
    } catch {
      // The value may be a secret key that was given by mistake, so the message does not repeat it.
      throw new BacktrailError(
        "invalid_argument",
        (named) => `${named("recipient")} must be an age public key, which starts with age1.`,
      );
    }
  }
  if (recipients.length === 0) encrypter.setPassphrase(await passphraseOf(settings, options, "encrypt"));
  return (plain) => encrypter.encrypt(streamOf(plain));
}

/** Makes a function that reads a backup from its start, decrypted if need be. It asks for a passphrase once. */
export async function opening(
  settings: FolderSettings,
  path: string,
  options: BackupOptions,
): Promise<() => Chunks> {
  if (!isEncrypted(path)) return () => createReadStream(path, { highWaterMark: 2 ** 20 });
  const decrypter = new (await import("age-encryption")).Decrypter();
  const needsPassphrase = startOf(path).includes("\n-> scrypt ");
  if (needsPassphrase) decrypter.addPassphrase(await passphraseOf(settings, options, "decrypt"));
  else if (options.identity === undefined)
    throw new BacktrailError(
      "invalid_argument",
      `${path} is encrypted to a recipient. Name the file with its secret key: --identity <file>.`,
    );
  else {
    const keys = readSecret(options.identity).match(/^AGE-SECRET-KEY-\S+/gm) ?? [""];
    try {
      for (const key of keys) decrypter.addIdentity(key);
    } catch {
      throw new BacktrailError(
        "invalid_argument",
        (named) => `${named("identity")} must be a file with an age secret key, as age-keygen writes it.`,
      );
    }
  }
  return async function* () {
    const file = createReadStream(path);
    try {
      yield* await decrypter.decrypt(streamOf(file));
    } catch (error) {
      const { message } = error as Error;
      if (!message.includes("no identity matched"))
        throw damagedBackup(path, `it does not decrypt (${message})`);
      throw new BacktrailError(
        "wrong_key",
        `That ${needsPassphrase ? "passphrase" : "key"} does not open ${path}. Nothing was restored.`,
      );
    } finally {
      file.destroy();
    }
  };
}

async function passphraseOf(
  { env }: FolderSettings,
  { passphrase, passphraseFile }: BackupOptions,
  purpose: "encrypt" | "decrypt",
): Promise<string> {
  const fromFile = passphraseFile === undefined ? undefined : readSecret(passphraseFile).split(/\r?\n/)[0];
  const given =
    typeof passphrase === "string"
      ? passphrase
      : (fromFile ?? (env[PASSPHRASE_VARIABLE] || (await passphrase?.(purpose))));
  if (given) return given;
  throw new BacktrailError(
    "invalid_argument",
    `A passphrase that is not empty is needed. Type it at a terminal, name a file with --passphrase-file, or set ${PASSPHRASE_VARIABLE}.`,
  );
}

/**
 * Reads a file that holds a secret. The error leaves out the path, which may be the secret itself, given by mistake.
 */
function readSecret(path: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new BacktrailError(
      "read_failed",
      `Cannot read the file with the passphrase or key (${code}). Check its path.`,
    );
  }
}
