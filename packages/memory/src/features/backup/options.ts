import { list, type OptionsOf, other, text, toggle } from "@backtrail/schema/options";
import type { TaskOptions } from "../../core/options/task.js";

export const backupOptions = {
  restore: toggle("Merge the file into the data folder"),
  encrypt: toggle("Encrypt with age, by a passphrase that is asked for or in BACKTRAIL_PASSPHRASE"),
  passphraseFile: text("file", "Take the passphrase from this file's first line"),
  recipient: list("key", "Encrypt to this age public key instead"),
  identity: text("file", "The age secret key, to restore such a backup"),
  force: toggle("Replace the file even if something in it would be lost"),
  passphrase: other<string | ((purpose: "encrypt" | "decrypt") => Promise<string>)>(
    "The passphrase, or a function that asks for it when neither file nor variable gives one",
    "text or a function",
    (value) => typeof value === "string" || typeof value === "function",
  ),
};
/** Options of `Memory.backup`. A passphrase or a recipient implies `encrypt`. */
export interface BackupOptions extends TaskOptions, OptionsOf<typeof backupOptions> {}
