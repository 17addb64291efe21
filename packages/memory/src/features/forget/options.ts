import {
  callback,
  list,
  type Option,
  type OptionsOf,
  other,
  text,
  time,
  toggle,
} from "@backtrail/schema/options";
import type { TaskOptions } from "../../core/options/task.js";
import type { ForgetResult } from "./schemas.js";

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

export const forgetOptions = {
  session: list("id", "This session, its later turns, and its forks' copies of it"),
  project: list("name", "This project's sessions and events, up to now"),
  before: time("Sessions that ended before this time, and earlier events"),
  text: {
    ...text(
      "text",
      "This text in any form, or one secret a line. On the command line, - reads standard input",
    ),
    also: ["the bytes of a file", (value) => value instanceof Uint8Array],
  } as Option<string | Uint8Array>,
  dryRun: toggle("Only show what would go"),
  yes: toggle("Do not ask"),
  confirm: callback<(preview: ForgetResult) => boolean | Promise<boolean>>(
    "Is shown what would go, and decides. Without it, nobody is asked",
  ),
};
/** Options of `Memory.forget`. Give exactly one of `session`, `project`, `before` and `text`. */
export interface ForgetOptions extends TaskOptions, OptionsOf<typeof forgetOptions> {}

export const redactOptions = { dryRun: toggle("Only show what would change") };
/** Options of `Memory.redact`. */
export interface RedactOptions extends TaskOptions, OptionsOf<typeof redactOptions> {}

export const doctorOptions = {
  deep: toggle("Also unpack the archive, read the whole index and look for forgotten text"),
};
/** Options of `Memory.doctor`. */
export interface DoctorOptions extends TaskOptions, OptionsOf<typeof doctorOptions> {}
