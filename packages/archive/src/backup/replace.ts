import { BacktrailError } from "@backtrail/schema";
import type { DataFolder } from "../folder/data-folder.js";
import type { Cleaner } from "../forget/cleaner.js";
import { counted } from "../task.js";
import { unpack } from "./container.js";
import { opening } from "./encryption.js";
import { Losses } from "./losses.js";
import type { BackupOptions } from "./options.js";
import { type Inventory, readReceipt } from "./receipts.js";

/** The errors of a backup that cannot be read to its end, for want of a key or because of damage. */
const UNREADABLE = new Set(["wrong_key", "invalid_argument", "invalid_file", "damaged_file"]);

/**
 * Refuses to replace a backup that holds something which the data folder lacks.
 *
 * @returns The rest of the check, for when the new backup's inventory is known.
 * @throws `BacktrailError` `file_exists`, as the returned function does.
 */
export async function checkReplacement(
  path: string,
  folder: DataFolder,
  cleaner: Cleaner,
  options: BackupOptions,
): Promise<(inventory: Inventory) => void> {
  const refuseIfAny = (lost: readonly string[]) => {
    if (lost.length === 0) return;
    const message = `${path} was left alone, since it holds what this data folder lacks: ${lost.join(", ")}. Add --restore to take that in first, name another file, or add --force to lose it.`;
    throw new BacktrailError("file_exists", message);
  };
  const receipt = readReceipt(folder, path);
  const losses = new Losses(folder, cleaner);
  let fault: BacktrailError | undefined;
  try {
    for await (const entry of unpack((await opening(folder, path, options))(), path)) {
      losses.add(entry);
      options.signal?.throwIfAborted();
    }
  } catch (error) {
    if (!(error instanceof BacktrailError && UNREADABLE.has(error.code))) throw error;
    fault = error;
  }
  const isOwn = receipt !== undefined;
  const forgotten = {
    sessionIds: cleaner.forgetFilter.tombstones.sessionIds,
    eventIds: losses.forgottenEvents,
  };
  const pages = options.wiki?.lostPages(losses.wiki, forgotten, isOwn);
  const wikiLosses = [
    ...(pages?.length ? [`${counted(pages.length, "wiki page")}, such as ${pages[0]}`] : []),
    ...(!pages && losses.wiki.size > 0 ? ["a wiki"] : []),
  ];
  refuseIfAny([...losses.describe(isOwn), ...wikiLosses]);
  if (!fault) return () => {};
  if (receipt?.action === "backup")
    return (inventory) => refuseIfAny(inventory.lossesSince(receipt.inventory, folder));
  const [cause, remedy] = /^(?:wrong_key|invalid_argument)$/.test(fault.code)
    ? ["cannot be decrypted", "Give its passphrase or --identity, name"]
    : ["is damaged or no backup", "Name"];
  const message = `${path} was left alone, since it ${cause}, and this data folder did not write it. ${remedy} another file, or add --force to replace it.`;
  throw new BacktrailError("file_exists", message, { cause: fault });
}
