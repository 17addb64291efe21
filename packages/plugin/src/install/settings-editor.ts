import { accessSync, chmodSync, chownSync, constants } from "node:fs";
import { readSettings } from "@backtrail/adapters/mcp";
import { linkTarget, readIfThere, removeFile, statOf, writeAtomic } from "@backtrail/schema/files";
import { removeMember, type Scaffold, setMember } from "./edit-json.js";

/** By file, what must be undone there besides the entry itself. */
type Notes = Record<string, Scaffold & { isNewFile?: boolean }>;

/** Edits one client's settings files, and keeps in its mark what is needed to leave each as it was. */
export class SettingsEditor {
  readonly #mark: string;

  constructor(mark: string) {
    this.#mark = mark;
  }

  /** The files that have been given an entry. */
  files(): string[] {
    return Object.keys(this.#notes());
  }

  /** Notes a file whose entry is right already, since it needs the plugin's files to stay. */
  adopt(file: string): void {
    this.#save({ [file]: {}, ...this.#notes() });
  }

  async set(file: string, path: readonly string[], entry: unknown, isNew: boolean): Promise<void> {
    const before = readSettings(file);
    const { text, scaffold } = await setMember(before ?? "", path, entry);
    replaceText(file, text);
    if (isNew) this.#save({ ...this.#notes(), [file]: { ...scaffold, isNewFile: before === null } });
    else this.adopt(file);
  }

  async remove(file: string, paths: readonly string[][]): Promise<void> {
    const { [file]: note = {}, ...others } = this.#notes();
    for (const path of paths) {
      const text = await removeMember(readSettings(file) ?? "", path, note);
      if (text === "" && note.isNewFile) removeFile(linkTarget(file));
      else replaceText(file, text);
    }
    this.#save(others);
  }

  #notes(): Notes {
    try {
      return { ...JSON.parse(String(readIfThere(this.#mark))) };
    } catch {
      // Without them, an entry is still found and removed. Only an empty object may stay behind.
      return {};
    }
  }

  #save(notes: Notes): void {
    if (Object.keys(notes).length > 0) writeAtomic(this.#mark, JSON.stringify(notes));
    else removeFile(this.#mark);
  }
}

/** Replaces a file at once, behind its link, with the same mode and owner. A read-only one is refused. */
function replaceText(file: string, text: string): void {
  const target = linkTarget(file);
  const before = statOf(target);
  if (before) accessSync(target, constants.W_OK);
  const after = writeAtomic(target, text, { writer: process.pid });
  if (!before) return;
  if (after.uid === 0 && before.uid !== 0) chownSync(target, before.uid, before.gid);
  chmodSync(target, before.mode);
}
