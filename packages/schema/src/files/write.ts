import {
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { PRIVATE_FILE } from "../log/files.js";
import { removeFile } from "./remove.js";
import { retryWhileInUse } from "./retry.js";

/** Ends the name of a file that is still being written. */
export const DRAFT = ".draft";

/** Options of {@link writeAtomic}. */
export interface WriteOptions {
  /** Tells apart the drafts of writers that hold no common lock: a process id, or a machine's id. */
  writer?: string | number;
  /** Fail with `EEXIST` if the file is there. */
  exclusive?: boolean;
  /** The content can be copied again after a power cut, so it is flushed only if it replaces a file. */
  isCopy?: boolean;
}

/**
 * Writes a private file, and the folders above it. A reader, or a kill, meets the old file or the new one and never
 * a part. A failure leaves the old file and no draft, and throws the system's error.
 */
export function writeAtomic(
  path: string,
  content: Uint8Array | string | Iterable<Uint8Array>,
  options: WriteOptions = {},
): Stats {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = new Draft(path, options);
  try {
    for (const piece of typeof content === "string" || content instanceof Uint8Array ? [content] : content)
      draft.write(piece);
    return draft.publish();
  } finally {
    draft.discard();
  }
}

let streams = 0;

/** {@link writeAtomic} for content that comes in pieces. The folder must exist, and no lock is needed. */
export async function writeAtomicStream(
  path: string,
  chunks: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>,
  { exclusive }: Pick<WriteOptions, "exclusive"> = {},
): Promise<Stats> {
  const draft = new Draft(path, { exclusive, writer: `${process.pid}-${streams++}` });
  try {
    removeAbandonedDrafts(path);
    for await (const chunk of chunks) {
      draft.write(chunk);
      // Yield to the event loop, so that timers and Ctrl-C are handled during a long write.
      await new Promise(setImmediate);
    }
    return draft.publish();
  } finally {
    draft.discard();
  }
}

/** Renames a file or a folder, and waits out a passing refusal by Windows. */
export function moveFile(from: string, to: string): void {
  retryWhileInUse(() => renameSync(from, to));
}

class Draft {
  readonly #target: string;
  readonly #options: WriteOptions;
  readonly #path: string;
  readonly #descriptor: number;
  #isOpen = true;

  constructor(target: string, options: WriteOptions) {
    this.#target = target;
    this.#options = options;
    this.#path = `${target}.${options.writer ?? "new"}${DRAFT}`;
    removeFile(this.#path);
    this.#descriptor = openSync(this.#path, "wx", PRIVATE_FILE);
  }

  write(content: Uint8Array | string): void {
    writeFileSync(this.#descriptor, content);
  }

  publish(): Stats {
    // A power cut must not leave an empty file where history was.
    if (!this.#options.isCopy || existsSync(this.#target)) fsyncSync(this.#descriptor);
    const stats = fstatSync(this.#descriptor);
    this.#close();
    if (this.#options.exclusive) this.#create();
    else moveFile(this.#path, this.#target);
    return stats;
  }

  discard(): void {
    this.#close();
    removeFile(this.#path);
  }

  /** Unlike a rename, a link fails when another process came first. */
  #create(): void {
    try {
      linkSync(this.#path, this.#target);
    } catch (error) {
      if (existsSync(this.#target)) throw Object.assign(error as Error, { code: "EEXIST" });
      // Some file systems have no hard links.
      moveFile(this.#path, this.#target);
    }
  }

  #close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    closeSync(this.#descriptor);
  }
}

/** A stream that was killed may have left gigabytes beside the user's file. */
function removeAbandonedDrafts(path: string): void {
  const [folder, prefix] = [dirname(path), `${basename(path)}.`];
  try {
    for (const name of readdirSync(folder)) {
      const pid = name.startsWith(prefix) && /^(\d+)-\d+\.draft$/.exec(name.slice(prefix.length))?.[1];
      if (pid && !isRunning(Number(pid))) removeFile(join(folder, name));
    }
  } catch {
    // A folder may allow writing and not listing.
  }
}

/** Whether a process has this id. */
export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
