import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ArchiveFile } from "@backtrail/archive";
import { BacktrailError } from "@backtrail/schema";
import { linkTarget, writeAtomicStream } from "@backtrail/schema/files";
import type { Settings } from "../../core/settings.js";
import { statOf } from "../../core/stat.js";
import { counted } from "../../core/text/format.js";
import type { Workspace } from "../../core/workspace.js";
import { withWriterLock } from "../../ingest/refresh/lock.js";
import { refresh } from "../../ingest/refresh/refresh.js";
import { audit } from "../custody/audit.js";
import type { Cleaner } from "../custody/cleaner.js";
import { isWithin, listFiles } from "../custody/files.js";
import { encodeLog, parseLog } from "../custody/logs.js";
import type { BackupOptions } from "../custody/options.js";
import type { BackupResult } from "../custody/schemas.js";
import { applyTombstones } from "../forget/apply.js";
import { clearLeftovers } from "../forget/rewrite.js";
import { Intake } from "../sync/intake.js";
import { withoutDamage } from "../sync/merge.js";
import { inOrder, isSafeName, kindOf } from "../sync/names.js";
import { historyFiles, outgoingLog, publishLabel } from "../sync/own-files.js";
import { wikiLosses } from "../wiki/backup.js";
import { finishWikiWrite } from "../wiki/open.js";
import { BACKUP_START, type BackupEntry, pack } from "./container.js";
import { encryption, isEncrypted, START_BYTES, startOf } from "./encryption.js";
import { Inventory, writeReceipt } from "./receipts.js";
import { type Contents, checkReplacement } from "./replace.js";

export async function backup(
  workspace: Workspace,
  file: string,
  options: BackupOptions,
): Promise<BackupResult> {
  const { settings } = workspace;
  const path = resolve(file);
  const isTaken = checkTarget(path, settings.paths.data, options.force ?? false);
  // The passphrase that was typed for the new backup is also tried on the old one.
  let typed: string | undefined;
  const { passphrase } = options;
  const isAsked = typeof passphrase === "function";
  const encrypt = await encryption(settings, {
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
  const { warnings } = await refresh(workspace, "thorough", options);
  const result = {
    action: "backup" as const,
    file: path,
    encrypted: encrypt !== null,
    files: 0,
    changed: 0,
    warnings: [...warnings],
  };

  // The lock keeps the archive still. Hooks go on appending, and each log is read up to its last whole line.
  await withWriterLock(workspace, options.signal, async () => {
    await applyTombstones(workspace, options);
    const { cleaner, redacting } = new Intake(workspace);
    clearLeftovers(settings.paths.data, cleaner);
    finishWikiWrite(workspace);
    const { sessionIds } = cleaner.forgetFilter.tombstones;
    const contents: Contents = {
      settings,
      cleaner: redacting,
      wikiLosses: ({ wiki, forgottenEvents: eventIds }, isOwn) =>
        wikiLosses(settings, wiki, { sessionIds, eventIds }, isOwn),
    };
    const keys = { ...options, passphrase: isAsked ? typed : passphrase };
    const finishCheck = isTaken ? await checkReplacement(path, contents, keys) : undefined;
    const inventory = new Inventory();
    const plain = pack(entriesOf(settings, redacting, inventory, result, options));
    await writeOut(path, encrypt ? await encrypt(plain) : plain, (start) => {
      finishCheck?.(inventory);
      writeReceipt(settings, start, { action: "backup", inventory });
    });
    audit(settings, "backup", `Backed up ${counted(result.files, "file")}`, {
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
  settings: Settings,
  redacting: Cleaner,
  inventory: Inventory,
  result: Pick<BackupResult, "files" | "warnings">,
  { onProgress, signal }: BackupOptions,
): AsyncGenerator<BackupEntry> {
  const { data, config } = settings.paths;
  publishLabel(settings);
  const history = historyFiles(settings);
  const wiki = listFiles(join(data, "wiki"), (folder) => !/(?:^|\/)\.git$/i.test(folder)).files.map(
    (page) => `wiki/${page}`,
  );
  const names = [
    ...inOrder([...history.names, ...history.linked]),
    ...wiki,
    ...(existsSync(config) ? ["config.json"] : []),
  ];

  const contentOf = (name: string, path: string): Buffer => {
    const kind = kindOf(name);
    if (kind === "log") return encodeLog(outgoingLog(path, redacting));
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
    const path = join(data, name);
    if (!isSafeName(name)) {
      result.warnings.push(`${path} was left out, since its name could not be restored. Rename it.`);
      continue;
    }
    const bytes = contentOf(name, path);
    if (bytes.length === 0 && kindOf(name)) continue;
    inventory.add({ name, bytes });
    yield { name, bytes };
    result.files++;
    onProgress?.({ phase: "copying", done: done + 1, total: names.length, path });
    signal?.throwIfAborted();
  }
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
