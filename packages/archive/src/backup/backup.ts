import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createRedactor } from "@backtrail/redact";
import { BacktrailError } from "@backtrail/schema";
import { isWithin, linkTarget, listFiles, statOf, writeAtomicStream } from "@backtrail/schema/files";
import { audit } from "../folder/audit.js";
import type { DataFolder, FolderSettings } from "../folder/data-folder.js";
import { encodeLog, logChunks, parseLog } from "../folder/logs.js";
import { inOrder, isSafeName, kindOf } from "../folder/names.js";
import { historyFiles, outgoingLog, publishLabel } from "../folder/own-files.js";
import { applyTombstones } from "../forget/apply.js";
import { Cleaner } from "../forget/cleaner.js";
import { ForgetFilter } from "../forget/filter.js";
import { clearLeftovers } from "../forget/rewrite.js";
import { ArchiveFile } from "../frames/archive-file.js";
import { withoutDamage } from "../merge/merge.js";
import { advance, counted } from "../task.js";
import { BACKUP_START, type BackupEntry, pack } from "./container.js";
import { encryption, isEncrypted, START_BYTES, startOf } from "./encryption.js";
import type { BackupOptions, BackupResult } from "./options.js";
import { Inventory, writeReceipt } from "./receipts.js";
import { checkReplacement } from "./replace.js";

/**
 * Writes the archive, the events, the wiki and config.json to one file. It refuses to replace a file that holds
 * something which the data folder lacks.
 */
export async function backup(
  folder: DataFolder,
  file: string,
  options: BackupOptions = {},
): Promise<BackupResult> {
  const path = resolve(file);
  const isTaken = checkTarget(path, folder.paths.data, options.force ?? false);
  // The passphrase that was typed for the new backup is also tried on the old one.
  let typed: string | undefined;
  const { passphrase } = options;
  const isAsked = typeof passphrase === "function";
  const encrypt = await encryption(folder, {
    ...options,
    passphrase: isAsked
      ? async (purpose) => {
          typed = await passphrase(purpose);
          return typed;
        }
      : passphrase,
  });
  if (isTaken && isEncrypted(path) && !encrypt)
    throw new BacktrailError(
      "file_exists",
      `${path} is encrypted, and would be replaced by a backup that is not. Add --restore to take it in, or --encrypt, or name another file.`,
    );
  const warnings = await folder.owner.refresh(options, true);
  const result = {
    action: "backup" as const,
    file: path,
    encrypted: encrypt !== null,
    files: 0,
    changed: 0,
    warnings: [...warnings],
  };

  // The lock keeps the archive still. Hooks go on appending, and each log is read up to its last whole line.
  await folder.owner.exclusively(options.signal, async () => {
    await applyTombstones(folder, options);
    const forgetFilter = ForgetFilter.read(folder);
    const redacting = new Cleaner(forgetFilter, createRedactor(folder.config.redaction));
    clearLeftovers(folder.paths.data, new Cleaner(forgetFilter));
    options.wiki?.settle();
    const keys = { ...options, passphrase: isAsked ? typed : passphrase };
    const finishCheck = isTaken ? await checkReplacement(path, folder, redacting, keys) : undefined;
    const inventory = new Inventory();
    const plain = pack(entriesOf(folder, redacting, inventory, result, options));
    await writeOut(path, encrypt ? await encrypt(plain) : plain, (start) => {
      finishCheck?.(inventory);
      writeReceipt(folder, start, { action: "backup", inventory });
    });
    audit(folder, "backup", `Backed up ${counted(result.files, "file")}`, {
      file: path,
      files: result.files,
      bytes: statSync(path).size,
    });
  });
  return { ...result, bytes: statSync(path).size };
}

/** Returns whether there is an earlier backup that must not be lost. */
function checkTarget(path: string, data: string, force: boolean): boolean {
  if (isWithin(linkTarget(path), data))
    throw new BacktrailError(
      "invalid_argument",
      `${path} is within the data folder, and would be lost with it. Name another place.`,
    );
  if (!statOf(dirname(path))?.isDirectory())
    throw new BacktrailError(
      "not_found",
      `${dirname(path)} does not exist. Create it, or name another place.`,
    );
  const stats = statOf(path);
  if (!stats || (stats.isFile() && (force || stats.size === 0))) return false;
  if (stats.isFile() && (isEncrypted(path) || startOf(path).startsWith(BACKUP_START))) return true;
  throw new BacktrailError(
    "file_exists",
    `${path} exists and is no backup, so it was left alone. Name another file${stats.isFile() ? ", or add --force to replace it" : ""}.`,
  );
}

async function* entriesOf(
  settings: FolderSettings,
  redacting: Cleaner,
  inventory: Inventory,
  result: Pick<BackupResult, "files" | "warnings">,
  options: BackupOptions,
): AsyncGenerator<BackupEntry> {
  const { data, config } = settings.paths;
  publishLabel(settings);
  const history = historyFiles(settings);
  const here = listFiles(join(data, "wiki"), (folder) => !/(?:^|\/)\.git$/i.test(folder)).files;
  const wiki = new Map(here.map((name) => [`wiki/${name}`, join(data, "wiki", name)]));
  for (const [name, path] of options.wiki?.filesElsewhere?.() ?? []) wiki.set(`wiki/${name}`, path);
  const names = [
    ...inOrder([...history.names, ...history.linked]),
    ...wiki.keys(),
    ...(existsSync(config) ? ["config.json"] : []),
  ];

  const contentOf = (name: string, path: string): Buffer => {
    const kind = kindOf(name);
    if (kind === "log") return outgoingBytes(path, redacting);
    const bytes = readFileSync(path);
    if (kind !== "archive") return kind ? encodeLog(parseLog(bytes, path)) : bytes;
    const file = ArchiveFile.parse(bytes, path);
    if (file.state === "damaged") {
      inventory.totals.damagedFiles++;
      result.warnings.push(
        `${path} is damaged, and only its sound frames were saved. See \`backtrail doctor\`.`,
      );
    }
    return withoutDamage(file).encode();
  };
  for (const [done, name] of names.entries()) {
    const path = wiki.get(name) ?? join(data, name);
    if (!isSafeName(name)) {
      result.warnings.push(`${path} was left out, since its name could not be restored. Rename it.`);
      continue;
    }
    const bytes = contentOf(name, path);
    if (bytes.length === 0 && kindOf(name)) continue;
    inventory.add({ name, bytes });
    yield { name, bytes };
    result.files++;
    await advance(options, "copying", done + 1, names.length, path);
  }
}

/** Joining the pieces at the end would hold a large log twice. Masks and line ends seldom make it longer. */
function outgoingBytes(path: string, redacting: Cleaner): Buffer {
  const bytes = Buffer.allocUnsafe(statSync(path).size);
  const excess: Buffer[] = [];
  let length = 0;
  for (const chunk of logChunks(outgoingLog(path, redacting))) {
    if (excess.length > 0 || length + chunk.length > bytes.length) excess.push(chunk);
    else length += chunk.copy(bytes, length);
  }
  return excess.length > 0
    ? Buffer.concat([bytes.subarray(0, length), ...excess])
    : bytes.subarray(0, length);
}

/**
 * An earlier backup of that name stays until the new one is whole and on disk.
 *
 * @param finish - Is given the start of the new file before that takes the name, and may still refuse.
 */
async function writeOut(
  path: string,
  chunks: AsyncIterable<Uint8Array>,
  finish: (start: string) => void,
): Promise<void> {
  async function* finished() {
    let start = "";
    for await (const chunk of chunks) {
      start += Buffer.from(chunk.subarray(0, START_BYTES - start.length)).toString("latin1");
      yield chunk;
    }
    finish(start);
  }
  try {
    await writeAtomicStream(linkTarget(path), finished());
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new BacktrailError(
      "write_failed",
      `Cannot write ${path} (${error.message}). Check the permissions and the free space.`,
    );
  }
}
