import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { isMissing, listFiles, statOf } from "@backtrail/schema/files";
import { type Tombstones, textSieve } from "@backtrail/schema/log";
import type { FolderSettings } from "../folder/data-folder.js";
import { isTombstoneLog } from "../folder/names.js";
import { ArchiveFile } from "../frames/archive-file.js";
import { advance, type Task } from "../task.js";
import { stampOf } from "./rewrite.js";

const CHUNK_BYTES = 4 * 2 ** 20;
/** Programs and models, which hold no history. */
const NO_HISTORY = /^(?:plugin|state\/models)$/;

/** Looks for something in a stretch of a file. `reach` is the most bytes that it can take. */
export interface Probe {
  isIn(bytes: Buffer): boolean;
  reach: number;
}

/** @param texts - All of the texts themselves, which makes it several times faster. */
export function textProbe(tombstones: Tombstones, texts?: readonly string[]): Probe {
  const prints = tombstones.list.flatMap(({ text, texts }) => texts ?? text ?? []);
  // With two rounds of escaping, or with colour codes, one byte of the text can take up many in a file.
  const reach = prints.reduce((most, { length }) => Math.max(most, length * 16), 0);
  const sieve = texts && textSieve(texts, reach);
  return {
    isIn: (bytes) => (sieve?.(bytes) ?? [bytes]).some((stretch) => tombstones.holdsText(stretch)),
    reach,
  };
}

/**
 * The files of the data folder in whose bytes the probe finds something, compressed or not.
 *
 * @param clean - The stamps of files in which it has found nothing before.
 */
export async function dataFilesHolding(
  { paths }: FolderSettings,
  probe: Probe,
  task: Task,
  clean?: ReadonlySet<string>,
): Promise<string[]> {
  const { files, links } = listFiles(paths.data, (folder) => !NO_HISTORY.test(folder));
  // The archive, or a log, may be a link to another place.
  const linked = links.flatMap((link) =>
    statOf(join(paths.data, link))?.isDirectory()
      ? listFiles(join(paths.data, link)).files.map((name) => `${link}/${name}`)
      : link,
  );
  // Opening and closing a lock would release it, and compiled code is the CLI's own.
  const names = [...files, ...linked].filter(
    (name) => !/\.lock$|-shm$|\.v8(?:$|\/)/.test(name) && !isTombstoneLog(name.split("/").slice(1)),
  );
  const inWikiNames = names.filter((name) => name.startsWith("wiki/") && probe.isIn(Buffer.from(name)));
  const pathOf = (name: string) => join(paths.data, name);
  const unchecked = names.map(pathOf).filter((path) => !clean?.has(stampOf(path)));
  return [...new Set([...inWikiNames.map(pathOf), ...(await filesHolding(unchecked, probe, task))])];
}

/**
 * The files in which the probe finds something. One that cannot be read is listed too, since it may hold anything.
 *
 * @param unpack - Gives the content of a compressed file that is no archive file.
 */
export async function filesHolding(
  paths: readonly string[],
  probe: Probe,
  task: Task,
  unpack?: (path: string) => Iterable<Buffer> | undefined,
): Promise<string[]> {
  const sizes = paths.map((path) => (statOf(path)?.isFile() ? statSync(path).size : 0));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const found: string[] = [];
  let done = 0;
  for (const [at, path] of paths.entries()) {
    if (!sizes[at]) continue;
    try {
      for (const bytes of unpack?.(path) ?? contentsOf(path, probe.reach)) {
        if (!probe.isIn(bytes)) continue;
        found.push(path);
        break;
      }
    } catch (error) {
      if (!isMissing(error)) found.push(path);
    }
    done += sizes[at];
    await advance(task, "scanning", done, total, path);
  }
  return found;
}

function* contentsOf(path: string, reach: number): Generator<Buffer> {
  if (path.endsWith(".bta")) {
    for (const frame of ArchiveFile.parse(readFileSync(path), path).frames) {
      if (frame.type === "stream")
        yield Buffer.from(JSON.stringify([frame.descriptor.sourcePath, frame.descriptor.origin]));
      else yield frame.type === "data" ? frame.content() : frame.bytes;
    }
  } else {
    const descriptor = openSync(path, "r");
    try {
      const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES + reach, statSync(path).size + 1));
      for (let at = 0, read = buffer.length; read === buffer.length; at += CHUNK_BYTES) {
        read = readSync(descriptor, buffer, 0, buffer.length, at);
        yield buffer.subarray(0, read);
      }
    } finally {
      closeSync(descriptor);
    }
  }
}
