import { readdirSync, type Stats } from "node:fs";
import { relative, sep } from "node:path";
import { statOf } from "@backtrail/schema/files";
import type { Root } from "../../core/roots.js";
import type { Settings } from "../../core/settings.js";
import type { SkipReason } from "../job.js";
import type { Manifest, ManifestEntry } from "./manifest.js";

/** A file that is new or has changed. */
export interface ChangedFile {
  path: string;
  root: Root;
  segments: string[];
  size: number;
  modifiedAt: number;
}

const OUTCOMES: readonly SkipReason[] = [
  "unreadable",
  "deferred",
  "excluded",
  "expired",
  "oversized-file",
  "orphan",
  "forgotten",
  "forgotten-session",
  "unknown-folder",
];
/** Failures that pass by themselves, with no change to the file. */
const PASSING = /\bE(?:BUSY|AGAIN|MFILE|NFILE|NOMEM|IO|TIMEDOUT|STALE)\b|database is (?:locked|busy)/;
/** Far deeper than any client nests its files. It ends a loop of links. */
const MAX_DEPTH = 24;

/** Follows a manifest's changes to the files behind them, and updates the manifest to match. */
export class Survey {
  readonly files: ChangedFile[] = [];
  /** Why each source could not be read, by its path. */
  readonly #failures = new Map<string, string>();
  /** An event log is gone, so its events must go too. */
  lostEventLog = false;
  readonly #settings: Settings;
  readonly #manifest: Manifest;
  readonly #positions = new Map<string, number>();
  readonly #statusChangedAt = new Map<string, number>();
  #known: Set<string> | undefined;

  constructor(settings: Settings, manifest: Manifest, changes: ReadonlyMap<number, Stats | null>) {
    this.#settings = settings;
    this.#manifest = manifest;
    const changed = [...changes]
      .sort(([a], [b]) => b - a)
      .map(([position, stats]) => ({ entry: manifest.get(position), position, stats }));
    // From the end, so that no removal moves an entry that is yet to be removed.
    for (const { position } of changed) manifest.remove(position);
    if (manifest.paths.length + changed.length === 0) {
      settings.roots.forEach(({ path }, root) => {
        this.#visit(path, root, statOf(path));
      });
    }
    const pending = changed.map(({ entry }) => entry.path);
    if (changed.some(({ entry }) => entry.isDirectory))
      this.#known = new Set([...manifest.paths, ...pending]);
    for (const { entry, stats } of changed) {
      if (!stats && !entry.isDirectory && settings.roots[entry.root]?.provider === null)
        this.lostEventLog = true;
      this.#visit(entry.path, entry.root, stats);
    }
  }

  /** Records that a file of this survey was left out. */
  leaveOut(path: string, outcome: SkipReason, message?: string): void {
    const position = this.#positions.get(path);
    if (position === undefined) return;
    const entry = this.#manifest.get(position);
    const triesAgain = outcome === "deferred" || PASSING.test(message ?? "");
    const seenAt = outcome === "unreadable" ? this.#statusChangedAt.get(entry.path) : entry.modifiedAt;
    const modifiedAt = triesAgain ? Number.NaN : (seenAt ?? Number.NaN);
    this.#manifest.set({ ...entry, modifiedAt, outcome: OUTCOMES.indexOf(outcome) + 1 }, position);
    if (message) this.#failures.set(entry.path, message.includes(path) ? message : `${path}: ${message}`);
  }

  /** Makes the next survey take a file of this one as changed. */
  lookAgain(path: string): void {
    const position = this.#positions.get(path);
    if (position !== undefined)
      this.#manifest.set({ ...this.#manifest.get(position), modifiedAt: Number.NaN }, position);
  }

  /** Why each file that is still unreadable is so, given what was known before this survey. */
  unreadable(known: Readonly<Record<string, string>>): Record<string, string> {
    return Object.fromEntries(
      this.#manifest.leftOut().flatMap((position) => {
        const { path, outcome } = this.#manifest.get(position);
        const message = OUTCOMES[outcome - 1] === "unreadable" && (this.#failures.get(path) ?? known[path]);
        return message ? [[path, message]] : [];
      }),
    );
  }

  /** Lets a file of this survey answer for the larger source that it is a piece of. */
  standsFor(path: string, source: string): void {
    const position = this.#positions.get(path);
    if (position !== undefined) this.#positions.set(source, position);
  }

  /** Visits again the files that were left out and may belong to one of these sessions, and returns them. */
  recall(sessionIds: readonly string[]): ChangedFile[] {
    if (sessionIds.length === 0) return [];
    return this.retry((outcome, path) => outcome === "orphan" || sessionIds.some((id) => path.includes(id)));
  }

  /** Visits again those of the files that were left out which are wanted, and returns them. */
  retry(isWanted: (outcome: SkipReason | undefined, path: string) => boolean): ChangedFile[] {
    const known = this.files.length;
    for (const position of this.#manifest.leftOut()) {
      const { path, root, outcome } = this.#manifest.get(position);
      if (isWanted(OUTCOMES[outcome - 1], path) && !this.#positions.has(path))
        this.#visit(path, root, statOf(path), position);
    }
    return this.files.slice(known);
  }

  /** How many files are left out, by reason. An orphan or a forgotten one holds nothing that a search should show. */
  leftOut(): Record<string, number> {
    const counts: Record<string, number> = {};
    for (const position of this.#manifest.leftOut()) {
      const outcome = OUTCOMES[this.#manifest.get(position).outcome - 1];
      if (outcome && outcome !== "orphan" && outcome !== "forgotten")
        counts[outcome] = (counts[outcome] ?? 0) + 1;
    }
    return counts;
  }

  #visit(path: string, rootIndex: number, stats: Stats | null, position?: number): void {
    const root = this.#settings.roots[rootIndex];
    if (!root) return;
    if (!stats && path !== root.path) return;
    const segments = path === root.path ? [] : relative(root.path, path).split(sep);
    const isDirectory = stats?.isDirectory() ?? true;
    if (
      stats &&
      segments.length > 0 &&
      !((isDirectory || stats.isFile()) && this.#accepts(root, segments, isDirectory))
    )
      return;
    const entry: ManifestEntry = {
      path,
      root: rootIndex,
      isDirectory,
      size: stats?.size ?? -1,
      modifiedAt: stats && !(isDirectory && mayChangeUnseen(stats)) ? stats.mtimeMs : Number.NaN,
      inode: stats?.ino ?? 0,
      outcome: 0,
    };
    this.#positions.set(path, this.#manifest.set(entry, position));
    if (stats) this.#statusChangedAt.set(path, stats.ctimeMs);
    if (stats && isDirectory) this.#list(entry, root, segments);
    else if (stats && segments.length > 0)
      this.files.push({ path, root, segments, size: stats.size, modifiedAt: Math.floor(stats.mtimeMs) });
  }

  #list({ path, root: rootIndex }: ManifestEntry, root: Root, segments: string[]): void {
    let names: string[];
    try {
      names = readdirSync(path).sort();
    } catch (error) {
      this.leaveOut(path, "unreadable", (error as Error).message);
      return;
    }
    for (const name of names) {
      const child = path + sep + name;
      const below = [...segments, name];
      if (this.#known?.has(child) || !(this.#accepts(root, below, true) || this.#accepts(root, below, false)))
        continue;
      const stats = statOf(child);
      if (!stats?.isDirectory() || !this.#isAncestor(stats, path, segments.length))
        this.#visit(child, rootIndex, stats);
    }
  }

  /** Whether a link leads back to a folder above it. */
  #isAncestor(folder: Stats, parent: string, depth: number): boolean {
    if (depth >= MAX_DEPTH) return true;
    for (
      let path = parent, up = depth;
      up >= 0 && folder.ino !== 0;
      up--, path = path.slice(0, path.lastIndexOf(sep))
    ) {
      const position = this.#positions.get(path);
      if ((position === undefined ? statOf(path)?.ino : this.#manifest.get(position).inode) === folder.ino)
        return true;
    }
    return false;
  }

  #accepts({ provider }: Root, segments: string[], isDirectory: boolean): boolean {
    if (provider === null) return isDirectory || (segments.at(-1) ?? "").endsWith(".jsonl");
    return this.#settings.adapters.get(provider)?.accepts(segments, isDirectory) ?? false;
  }
}

/** A change within the same tick of the file system's clock would leave the folder's time as it is. */
function mayChangeUnseen({ mtimeMs }: Stats): boolean {
  return Math.abs(Date.now() - mtimeMs) < (mtimeMs % 1000 === 0 ? 2000 : 10);
}
