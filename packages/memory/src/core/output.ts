import { closeSync, openSync, readSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { extname, resolve } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { linkTarget, writeAtomicStream } from "@backtrail/schema/files";

const BY_ENDING: Readonly<Record<string, string>> = { gv: "dot", mmd: "mermaid", htm: "html" };
const STANDARD_OUTPUT = /^(?:-|\/dev\/stdout|\/(?:dev|proc\/self)\/fd\/1)$/;
/** What the shell has opened for us, whatever lies behind it. */
const DESCRIPTOR = /^\/(?:dev\/stderr|(?:dev|proc\/self)\/fd\/\d+)$/;
const SAMPLE_BYTES = 4096;

/** What a command writes, and how its earlier output is recognised. */
export interface OutputKind {
  /** As in "is no earlier export". */
  name: string;
  /** Judges a file by its first and last bytes, as text with line feeds. */
  isEarlier(file: { path: string; start: string; end: string }): boolean;
}

/** The format that was asked for, else the one that the file's ending names, else the first. */
export function formatOf<Format extends string>(
  { format, output }: { format?: Format; output?: string },
  formats: readonly [Format, ...Format[]],
): Format {
  const ending = extname(output ?? "")
    .slice(1)
    .toLowerCase();
  if (format !== undefined) return format;
  return formats.find((each) => each === (BY_ENDING[ending] ?? ending)) ?? formats[0];
}

/** The file that `output` names. Undefined when the text is to be returned, and so printed. */
export function fileOf({ output }: { output?: string }): string | undefined {
  return STANDARD_OUTPUT.test(output ?? "-") ? undefined : output;
}

/**
 * Writes a private file, whole or not at all, and returns its full path. A link is followed, and a pipe or a
 * device is written as it is.
 *
 * @throws `BacktrailError` `file_exists` when the file holds anything but an earlier output of this kind.
 */
export async function writeOutput(
  file: string,
  pieces: readonly (string | Uint8Array)[],
  kind: OutputKind,
  { force = false }: { force?: boolean },
): Promise<string> {
  if (STANDARD_OUTPUT.test(file)) {
    for (const piece of pieces) process.stdout.write(piece);
    return file;
  }
  const path = resolve(file);
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory() || /[/\\]$/.test(file))
      throw new BacktrailError("invalid_argument", `${path} names a folder. Name a file in it.`);
    if (DESCRIPTOR.test(path) || stats?.isFIFO() || stats?.isCharacterDevice()) {
      await writeFile(path, pieces, { flag: "a" });
      return path;
    }
    const isTaken =
      stats && !(stats.isFile() && (force || stats.size === 0 || kind.isEarlier(sampleOf(path, stats.size))));
    if (isTaken)
      throw new BacktrailError(
        "file_exists",
        `${path} exists and is no earlier ${kind.name}, so it was left alone. Name another file, or add --force to replace it.`,
      );
    await writeAtomicStream(linkTarget(path), pieces, { exclusive: !stats });
  } catch (cause) {
    if (cause instanceof BacktrailError) throw cause;
    if ((cause as NodeJS.ErrnoException).code === "EPIPE") return path;
    const message = `${path} cannot be written (${(cause as Error).message}). Check the folder and the free space, or give another output file.`;
    throw new BacktrailError("write_failed", message, { cause });
  }
  return path;
}

function sampleOf(path: string, size: number) {
  const descriptor = openSync(path, "r");
  const textAt = (position: number) => {
    const bytes = Buffer.alloc(SAMPLE_BYTES);
    const length = readSync(descriptor, bytes, 0, SAMPLE_BYTES, position);
    return new TextDecoder().decode(bytes.subarray(0, length)).replaceAll("\r\n", "\n");
  };
  try {
    return { path, start: textAt(0), end: textAt(Math.max(size - SAMPLE_BYTES, 0)).trimEnd() };
  } finally {
    closeSync(descriptor);
  }
}
