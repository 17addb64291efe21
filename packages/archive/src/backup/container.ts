import { BacktrailError, parseLine } from "@backtrail/schema";
import { sha256 } from "../sha256.js";

const VERSION = 1;
export const BACKUP_START = '{"backtrail_backup":';
const LONGEST_HEADER = 16_384;
/** What files and decryption usually give at a time. */
const LONGEST_CHUNK = 2 ** 20;
const LARGEST_FILE = 2 ** 31 - 1;

/** One file of a backup, by its path in the data folder. A backup has no way to hold a link. */
export interface BackupEntry {
  name: string;
  bytes: Buffer;
}

const lineOf = (value: object) => Buffer.from(`${JSON.stringify(value)}\n`);
const digestOf = ({ name, bytes }: BackupEntry) => sha256(`${name}\n`, bytes).toString("hex");

/** A line of JSON; then for each file a line of JSON and its bytes; then a line that counts them. */
export async function* pack(
  entries: AsyncIterable<BackupEntry> | Iterable<BackupEntry>,
): AsyncGenerator<Buffer> {
  yield lineOf({ backtrail_backup: VERSION, createdAt: new Date().toISOString() });
  let files = 0;
  for await (const entry of entries) {
    yield lineOf({ name: entry.name, size: entry.bytes.length, sha256: digestOf(entry) });
    if (entry.bytes.length > 0) yield entry.bytes;
    files++;
  }
  yield lineOf({ files });
}

export function damagedBackup(path: string, detail: string): BacktrailError {
  return new BacktrailError(
    "damaged_file",
    `${path} is damaged: ${detail}. Nothing was restored. Use another copy of the backup.`,
  );
}

/** The reverse of `pack`. It holds one file at a time, and yields it only once its checksum holds. */
export async function* unpack(chunks: AsyncIterable<Uint8Array>, path: string): AsyncGenerator<BackupEntry> {
  const reader = new ChunkReader(chunks);
  try {
    const header = parseLine(String(await reader.line()));
    if (typeof header === "string" || typeof header.backtrail_backup !== "number")
      throw new BacktrailError(
        "invalid_file",
        `${path} is no backup. Name a file that \`backtrail backup\` wrote.`,
      );
    if (header.backtrail_backup > VERSION)
      throw new BacktrailError("newer_format", `${path} was written by a newer release. Upgrade Backtrail.`);
    for (let files = 0; ; files++) {
      const record = parseLine(String(await reader.line()));
      if (typeof record === "string")
        throw damagedBackup(path, "it is cut short, or its list of files is broken");
      if (record.files === files) break;
      const { name, size } = record;
      if (
        typeof name !== "string" ||
        typeof size !== "number" ||
        !Number.isInteger(size) ||
        size < 0 ||
        size > LARGEST_FILE
      )
        throw damagedBackup(path, "its list of files is broken");
      const entry = { name, bytes: await reader.take(size) };
      if (entry.bytes.length < size) throw damagedBackup(path, "it is cut short");
      if (digestOf(entry) !== record.sha256)
        throw damagedBackup(path, `the checksum of ${JSON.stringify(name)} does not hold`);
      yield entry;
    }
    // Reading to the end also lets decryption check its last block.
    if ((await reader.take(1)).length > 0) throw damagedBackup(path, "it goes on after its end");
  } finally {
    await reader.close();
  }
}

class ChunkReader {
  readonly #chunks: AsyncIterator<Uint8Array>;
  #rest: Buffer = Buffer.alloc(0);

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** Fewer bytes only at the end. */
  async take(size: number): Promise<Buffer> {
    await this.#fill(size);
    const taken = this.#rest.subarray(0, size);
    this.#rest = this.#rest.subarray(size);
    return taken;
  }

  /** Empty when no line ends soon. */
  async line(): Promise<Buffer> {
    await this.#fill(LONGEST_HEADER);
    return this.take(this.#rest.subarray(0, LONGEST_HEADER).indexOf(10) + 1);
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }

  async #fill(size: number): Promise<void> {
    let held = this.#rest.length;
    if (held >= size) return;
    // Joining the pieces at the end would hold a large file twice.
    let bytes = Buffer.allocUnsafe(size + LONGEST_CHUNK);
    this.#rest.copy(bytes);
    while (held < size) {
      const { done, value } = await this.#chunks.next();
      if (done) break;
      if (held + value.length > bytes.length) bytes = Buffer.concat([bytes.subarray(0, held), value]);
      else bytes.set(value, held);
      held += value.length;
    }
    this.#rest = bytes.subarray(0, held);
  }
}
