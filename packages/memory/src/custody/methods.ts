import type { Core } from "../core.js";
import type { Time } from "../options/check.js";
import { printableDeep } from "../parts/text.js";
import type { TaskOptions } from "../refresh/options.js";
import type { BackupResult, DoctorResult, ForgetResult, RedactResult, SyncResult } from "./schemas.js";

/** Options of `Memory.backup`. A passphrase or a recipient implies `encrypt`. */
export interface BackupOptions extends TaskOptions {
  /** Merge the file into the data folder, instead of writing it. */
  restore?: boolean;
  /** Encrypt in the age format. */
  encrypt?: boolean;
  /** age public keys to encrypt to, in place of a passphrase. */
  recipient?: string | readonly string[];
  /** The file with the age secret key that opens such a backup. */
  identity?: string;
  /** A file whose first line is the passphrase. Default: the variable `BACKTRAIL_PASSPHRASE`. */
  passphraseFile?: string;
  /** The passphrase, or a function that asks for it when neither file nor variable gives one. */
  passphrase?: string | ((purpose: "encrypt" | "decrypt") => Promise<string>);
  /** Replace the file even if something in it would be lost. */
  force?: boolean;
}

/** Options of `Memory.forget`. Give exactly one of `session`, `project`, `before` and `text`. */
export interface ForgetOptions extends TaskOptions {
  /** Session ids, unique starts of them, or refs. */
  session?: string | readonly string[];
  /** A project's name or id, or an alias: all its sessions and events up to now. */
  project?: string | readonly string[];
  /** Sessions whose last message is before this time, and events before it. */
  before?: Time;
  /** A text to mask wherever it stands, or the bytes of a file that holds it. Each line may be a secret of its own. */
  text?: string | Uint8Array;
  /** Only report what would go. */
  dryRun?: boolean;
  /** Is shown what would go, and decides. Without it, nobody is asked. */
  confirm?: (preview: ForgetResult) => boolean | Promise<boolean>;
}

/** Options of `Memory.redact`. */
export interface RedactOptions extends TaskOptions {
  /** Only report what would change. */
  dryRun?: boolean;
}

/** Options of `Memory.doctor`. */
export interface DoctorOptions extends TaskOptions {
  /** Also unpack every frame, read all of the index, and look for forgotten text. */
  deep?: boolean;
}

/** Looking after history. After a kill at any point, the same call again ends as a clean one would have. */
export interface CustodyMethods {
  /** Exchanges the archive and the events with a folder that several machines share. */
  sync(folder: string, options?: TaskOptions): Promise<SyncResult>;
  /** Writes the archive, the events, the wiki and config.json to one file, or with `restore` merges such a file in. */
  backup(file: string, options?: BackupOptions): Promise<BackupResult>;
  /** Removes something for good, here and on every machine that syncs. It cannot be undone. */
  forget(options: ForgetOptions): Promise<ForgetResult>;
  /** Applies today's redaction rules to all that is stored. */
  redact(options?: RedactOptions): Promise<RedactResult>;
  /** Checks the clients, the hooks and the data folder, and changes nothing. */
  doctor(options?: DoctorOptions): Promise<DoctorResult>;
}

export function custodyMethods({ workspace, inTurn }: Core): CustodyMethods {
  const run = async <Result>(task: () => Promise<Result>) => printableDeep(await inTurn(task));
  return {
    sync: (folder, options = {}) =>
      run(async () => (await import("../sync/sync.js")).sync(workspace, folder, options)),
    backup: (file, options = {}) =>
      run(async () =>
        options.restore
          ? (await import("../backup/restore.js")).restoreBackup(workspace, file, options)
          : (await import("../backup/backup.js")).backup(workspace, file, options),
      ),
    forget: (options = {}) =>
      run(async () => (await import("../forget/forget.js")).forget(workspace, options)),
    redact: (options = {}) =>
      run(async () => (await import("../redact/redact.js")).redact(workspace, options)),
    doctor: (options = {}) =>
      run(async () => (await import("../doctor/doctor.js")).doctor(workspace, options)),
  };
}
