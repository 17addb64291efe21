import { isUtf8 } from "node:buffer";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { isLaterVersion, moveFile, removeFile, removeTree } from "@backtrail/schema/files";
import { blockHash } from "../pages/merge.js";
import { INSTRUCTIONS, type Page } from "../pages/names.js";
import { listedPages } from "./listed.js";

/** A file's new text. Null stands for no file. */
export interface Change {
  area: "pages" | "state";
  name: string;
  before: string | null;
  after: string | null;
}

/** Where a wiki keeps its files. */
export interface Files {
  /** The Markdown files, ordered by path, as they were before some write or are after it. */
  markdown(): Page[];
  /** Its text once a write that has begun is finished. */
  read(area: Change["area"], name: string): string | null;
  pathOf(area: Change["area"], name: string): string;
  /** Makes all of the changes, in order, or none. */
  commit(changes: readonly Change[]): void;
  isInterrupted(): boolean;
  recover(): void;
}

export class MemoryFiles implements Files {
  readonly #areas = { pages: new Map<string, string>(), state: new Map<string, string>() };

  markdown(): Page[] {
    const names = [...this.#areas.pages.keys()].filter((name) => name.endsWith(".md")).sort();
    return names.map((page) => ({ page, markdown: this.read("pages", page) ?? "" }));
  }

  read(area: Change["area"], name: string): string | null {
    return this.#areas[area].get(name) ?? null;
  }

  pathOf(_: Change["area"], name: string): string {
    return name;
  }

  commit(changes: readonly Change[]): void {
    for (const { area, name, after } of changes) {
      if (after === null) this.#areas[area].delete(name);
      else this.#areas[area].set(name, after);
    }
  }

  isInterrupted(): boolean {
    return false;
  }

  recover(): void {}
}

/** A change in the journal, by the hashes of its texts. */
type JournalStep = Pick<Change, "area" | "name" | "before" | "after">;

/** A rename or a removal that is still to be made. */
interface Move extends Pick<Change, "area" | "name"> {
  /** Null to remove the file. */
  staged: { path: string; text: string } | null;
}

/** A reader starts again this often when files change under it, and then takes what it has. */
const MOST_READINGS = 20;

/**
 * A write stages its files, names them in a journal, and then renames each into place. Without the journal nothing
 * has changed, and with it any writer can finish the renames. A reader takes no lock, and reads as if they were done.
 */
export class FolderFiles implements Files {
  readonly #folders: Record<Change["area"], string>;
  readonly #staging: Record<Change["area"], string>;
  readonly #journal: string;
  readonly #isShared: boolean;

  /** @param isShared - The folder holds other files too. Only those that the record of authors lists are pages. */
  constructor(root: string, state = join(root, ".backtrail"), isShared = false) {
    this.#isShared = isShared;
    // Several folders can have one state, and a write must be finished in the folder where it began.
    const suffix = isShared ? `-${blockHash(resolve(root))}` : "";
    this.#folders = { pages: resolve(root), state: resolve(state) };
    // One for each area, since a rename cannot cross file systems.
    this.#staging = {
      pages: resolve(root, ".backtrail", "staged"),
      state: resolve(state, `staged${suffix}`),
    };
    this.#journal = resolve(state, `journal${suffix}.json`);
  }

  markdown(): Page[] {
    for (let reading = 1, before = this.#survey(); ; reading++) {
      const texts = new Map(before.names.map((name) => [name, this.#text("pages", name)]));
      for (const { area, name, staged } of this.#moves())
        if (area === "pages" && /\.md$/i.test(name)) texts.set(name, staged?.text ?? null);
      const after = this.#survey();
      if (after.stamp === before.stamp || reading === MOST_READINGS) {
        return [...texts]
          .flatMap(([page, markdown]) => (markdown === null ? [] : { page, markdown }))
          .sort((a, b) => (a.page < b.page ? -1 : 1));
      }
      before = after;
    }
  }

  read(area: Change["area"], name: string): string | null {
    const move = this.#moves().find((each) => each.area === area && each.name === name);
    return move ? (move.staged?.text ?? null) : this.#text(area, name);
  }

  pathOf(area: Change["area"], name: string): string {
    // In a shared folder, a note of that name is somebody's own.
    return join(this.#folders[area], this.#isShared && name === INSTRUCTIONS ? ".backtrail" : "", name);
  }

  commit(changes: readonly Change[]): void {
    if (changes.length === 0) return;
    this.#refuseLinks("pages", ".backtrail/staged");
    for (const { area, name } of changes) this.#refuseLinks(area, name);
    const steps = changes.map(
      (each): JournalStep => ({ ...each, before: hashOrNull(each.before), after: hashOrNull(each.after) }),
    );
    try {
      for (const [at, { area, name, after }] of changes.entries()) {
        if (after === null) continue;
        mkdirSync(dirname(this.pathOf(area, name)), { recursive: true, mode: 0o700 });
        stage(join(this.#staging[area], String(at)), after);
      }
      const journal = join(this.#staging.state, "journal");
      stage(journal, JSON.stringify({ version: 1, steps }));
      for (const change of changes) this.#refuseChanged(change);
      moveFile(journal, this.#journal);
    } finally {
      this.recover();
    }
  }

  isInterrupted(): boolean {
    return existsSync(this.#journal);
  }

  recover(): void {
    // The renames follow one another directly, which keeps the time short in which a kill mixes old and new pages.
    for (const { area, name, staged } of this.#moves()) {
      if (staged) moveFile(staged.path, this.pathOf(area, name));
      else removeFile(this.pathOf(area, name));
    }
    removeFile(this.#journal);
    this.#refuseLinks("pages", ".backtrail");
    for (const folder of Object.values(this.#staging)) removeTree(folder);
  }

  #text(area: Change["area"], name: string): string | null {
    return bytesAt(this.pathOf(area, name))?.toString() ?? null;
  }

  /** The stamp changes with each step of a write. */
  #survey(): { names: string[]; stamp: string } {
    const root = this.#folders.pages;
    const names = this.#isShared
      ? [...listedPages(root), INSTRUCTIONS]
      : existsSync(root)
        ? markdownBelow(root)
        : [];
    const stamps = [...names.map((name) => this.pathOf("pages", name)), this.#journal].map((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return `${path} ${stats?.ino} ${stats?.mtimeMs}`;
    });
    return { names, stamp: stamps.join() };
  }

  #moves(): Move[] {
    const moves: Move[] = [];
    let isWhole = true;
    for (const [at, { area, name, before, after }] of this.#steps().entries()) {
      this.#refuseLinks(area, name);
      const path = join(this.#staging[area], String(at));
      // Read first: once a live writer has renamed it, the page has this text.
      const text = after === null ? undefined : bytesAt(path)?.toString();
      const now = hashOrNull(this.#text(area, name));
      if (now === after) continue;
      // An edit since the kill wins. The records and cursors, which come last, then stay, and the work is offered again.
      if (now !== before || (after !== null && text === undefined)) isWhole = false;
      else if (!isWhole && name.endsWith(".json")) break;
      else moves.push({ area, name, staged: text === undefined ? null : { path, text } });
    }
    return moves;
  }

  #steps(): JournalStep[] {
    const text = bytesAt(this.#journal)?.toString();
    if (text === undefined) return [];
    let journal: { version?: number; steps?: JournalStep[] } | undefined;
    try {
      journal = JSON.parse(text);
    } catch {
      // Reported below, like any other shape.
    }
    if (!isLaterVersion(journal?.version) && Array.isArray(journal?.steps)) return journal.steps;
    if (isLaterVersion(journal?.version))
      throw new BacktrailError("newer_format", `A later release wrote ${this.#journal}. Upgrade Backtrail.`);
    throw new BacktrailError("wiki_damaged", `${this.#journal} is damaged. Delete it, and check the wiki.`);
  }

  /** The folder itself may be a link, but nothing is written through one inside it. */
  #refuseLinks(area: Change["area"], name: string): void {
    let path = this.#folders[area];
    for (const segment of name.split(/[/\\]/)) {
      path = join(path, segment);
      if (segment === ".." || lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) {
        const message = `${path} leads out of the wiki folder, so nothing was written. Replace the link with a copy.`;
        throw new BacktrailError("invalid_page", message);
      }
    }
  }

  #refuseChanged({ area, name, before }: Change): void {
    const path = this.pathOf(area, name);
    const bytes = bytesAt(path);
    if (bytes && !isUtf8(bytes))
      throw new BacktrailError("invalid_page", `${path} is not UTF-8, so nothing was written. Convert it.`);
    if ((bytes?.toString() ?? null) !== before)
      throw new BacktrailError("wiki_busy", `${path} was saved just now, so nothing was written. Try again.`);
  }
}

function hashOrNull(text: string | null): string | null {
  return text === null ? null : blockHash(text);
}

function stage(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, text, { mode: 0o600, flush: true });
}

function bytesAt(path: string): Buffer | null {
  try {
    return readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return null;
    throw error;
  }
}

/** The Markdown files below a folder, as sorted relative paths. Links, hidden files and `node_modules` are left out. */
export function markdownBelow(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .flatMap((entry) => {
      if (entry.isDirectory())
        return markdownBelow(join(folder, entry.name)).map((path) => `${entry.name}/${path}`);
      return entry.isFile() && /\.md$/i.test(entry.name) ? entry.name : [];
    })
    .sort();
}
