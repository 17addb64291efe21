import { accessSync, constants, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomic } from "@backtrail/schema/files";
import { dataDirectory } from "@backtrail/schema/log";

/** V8's compiled code for the program, and how many runs have added to it. */
interface CachedCode {
  code: Buffer;
  runs: number;
}

/**
 * Ties the cached code to this build. V8 checks its own version and the length of the source, but not the source
 * itself.
 */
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

/**
 * Has Node keep the compiled code of all that is loaded from now on, where it can. Node saves a file's code before
 * that has run, so most functions are still compiled each time: it gains about half as much as {@link saveCode}.
 */
export function useNodeCache(env: NodeJS.ProcessEnv): void {
  const { enableCompileCache } = process.getBuiltinModule("node:module") as {
    enableCompileCache?(folder: string): unknown;
  };
  const mask = process.umask(0o077);
  try {
    const folder = join(dataDirectory(env), "index");
    if (existsSync(folder)) enableCompileCache?.(join(folder, "node.v8"));
  } catch {
    // There is no home folder. A command that needs one says so.
  }
  process.umask(mask);
}

/** Saves the compiled code for later runs. It does nothing where the folder is missing or cannot be written. */
export function saveCode(path: string, runs: number, compile: () => Buffer): void {
  try {
    accessSync(dirname(path), constants.W_OK);
    const bytes = Buffer.concat([Buffer.from(STAMP, "latin1"), Buffer.of(runs), compile()]);
    writeAtomic(path, bytes, { writer: process.pid });
  } catch {
    // Without the cache the program still works, and only starts more slowly.
  }
}
