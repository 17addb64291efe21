import type { Removal } from "../folder/data-folder.js";
import type { Task } from "../task.js";

/** Options of `backup` and `restoreBackup`. A passphrase or a recipient implies `encrypt`. */
export interface BackupOptions extends Task {
  /** Encrypt with age. */
  encrypt?: boolean;
  /** The passphrase, or a function that asks for it when neither file nor `BACKTRAIL_PASSPHRASE` gives one. */
  passphrase?: string | ((purpose: "encrypt" | "decrypt") => Promise<string>);
  /** A file whose first line is the passphrase. */
  passphraseFile?: string;
  /** Public keys of age, in place of a passphrase. */
  recipients?: readonly string[];
  /** A file with the secret key of a recipient. */
  identity?: string;
  /** Replace the file even if something in it would be lost. */
  force?: boolean;
  /** From the program that keeps a wiki in the data folder. Without it, a restore leaves the wiki out. */
  wiki?: {
    /** Finishes a write that was cut short. */
    settle(): void;
    /** The files of a wiki that lies outside the data folder: the path of each, by its name in the wiki. */
    filesElsewhere?(): ReadonlyMap<string, string>;
    /**
     * The pages of an earlier backup's wiki with text that this one lacks, by their names in the wiki.
     *
     * @param isOwn - The backup comes from this data folder, so a page that differs was edited.
     */
    lostPages(
      files: ReadonlyMap<string, Buffer>,
      forgotten: Pick<Removal, "sessionIds" | "eventIds">,
      isOwn: boolean,
    ): string[];
  };
}

/** What `backup` and `restoreBackup` return. */
export interface BackupResult {
  action: "backup" | "restore";
  file: string;
  bytes: number;
  encrypted: boolean;
  /** How many files the backup holds. */
  files: number;
  /** How many files of the data folder a restore has added or extended. */
  changed: number;
  warnings: string[];
}
