import { BacktrailError } from "@backtrail/schema";
import { splitBlocks } from "../markdown/parse.js";
import type { Block } from "../markdown/sections.js";
import { joinBlocks } from "../markdown/write.js";
import { indexPage } from "../pages/index-page.js";
import { newestFirst } from "../pages/layout.js";
import { type Built, mergePage, removedOf, type Trace } from "../pages/merge.js";
import { DECISIONS, INDEX, type Page } from "../pages/names.js";
import type { Change } from "./files.js";
import { WRITTEN } from "./listed.js";
import { CURSORS, VERSION, type Wiki } from "./wiki.js";

/** Who wrote which blocks of a page, as hashes. All other text is a person's. */
interface Authorship {
  built?: Trace[];
  /** Claims that were applied, so that none comes twice, even after an edit. */
  applied?: string[];
  /** The overview that was applied last, which the next may replace. */
  overview?: string;
  /** Blocks of an imported page, which its sources cite as a whole. */
  imported?: string[];
}

/** The pages that a write changed, or would change. */
export interface WikiChanges {
  /** Paths in the wiki. */
  created: string[];
  /** Paths in the wiki. */
  updated: string[];
  /** Paths in the wiki. */
  removed: string[];
}

export function authorshipOf(wiki: Wiki): Map<string, Authorship> {
  return new Map(
    Object.entries(wiki.stored<{ pages: Record<string, Authorship> }>("pages", WRITTEN).pages ?? {}),
  );
}

/** Changes to a wiki, which `save` writes all at once. */
export class Draft {
  readonly cursors: Map<string, string>;
  readonly #wiki: Wiki;
  readonly #before: Map<string, string>;
  readonly #pages: Map<string, string>;
  readonly #authors: Map<string, Authorship>;

  constructor(wiki: Wiki) {
    wiki.recover();
    this.#wiki = wiki;
    this.#before = new Map(wiki.pages().map(({ page, markdown }) => [page, markdown]));
    this.#pages = new Map(this.#before);
    // A page that was deleted starts afresh.
    this.#authors = new Map([...authorshipOf(wiki)].filter(([page]) => this.#pages.has(page)));
    this.cursors = wiki.cursors();
  }

  pages(): Page[] {
    return [...this.#pages.keys()].sort().map((page) => ({ page, markdown: this.#pages.get(page) ?? "" }));
  }

  /** The page that has this path, in any case: some file systems cannot tell them apart. */
  find(path: string): string | undefined {
    if (this.#pages.has(path)) return path;
    return [...this.#pages.keys()].find((page) => page.toLowerCase() === path.toLowerCase());
  }

  /** Whether a file that is no page of the wiki has this path. */
  isForeign(path: string): boolean {
    return this.#wiki.isShared && !this.#before.has(path) && this.#wiki.files.read("pages", path) !== null;
  }

  blocks(page: string): Block[] {
    return splitBlocks(this.#pages.get(page) ?? "");
  }

  authorship(page: string): Authorship {
    const authorship = this.#authors.get(page) ?? {};
    this.#authors.set(page, authorship);
    return authorship;
  }

  /** Writes a page, or removes it when there are no blocks. */
  write(page: string, blocks: readonly Block[]): void {
    const text = joinBlocks(page === DECISIONS ? newestFirst(blocks) : blocks);
    const old = this.#pages.get(page) ?? "";
    if (blocks.length === 0) this.#pages.delete(page);
    else if (text !== joinBlocks(splitBlocks(old)))
      this.#pages.set(page, old.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
  }

  /** Gives a page another path. What is known of its authors goes with it. */
  move(page: string, path: string): void {
    this.#pages.set(path, this.#pages.get(page) ?? "");
    this.#authors.set(path, this.authorship(page));
    this.#pages.delete(page);
  }

  writeText(page: string, markdown: string): void {
    this.#pages.set(page, markdown);
  }

  /** Replaces what was built on a page, and keeps all else. */
  build(page: string, built: readonly Built[]): void {
    const authorship = this.authorship(page);
    const { blocks, traces } = mergePage(authorship.built ?? [], this.blocks(page), built);
    authorship.built = traces.length > 0 ? traces : undefined;
    this.write(page, blocks);
  }

  /** What a person changed or deleted on one page is not built afresh on the new page that its text moves to. */
  carryRemovals(from: string, to: string): void {
    this.authorship(to).built = removedOf(this.authorship(from).built ?? [], this.blocks(from));
  }

  buildIndex(): void {
    if (!this.isForeign(INDEX)) this.build(this.find(INDEX) ?? INDEX, indexPage(this.pages()));
  }

  save(isDryRun = false, ...others: Change[]): WikiChanges {
    const changes = [...new Set([...this.#before.keys(), ...this.#pages.keys()])]
      .sort()
      .map((name): Change => {
        return {
          area: "pages",
          name,
          before: this.#before.get(name) ?? null,
          after: this.#pages.get(name) ?? null,
        };
      })
      .filter(({ before, after }) => before !== after);
    const taken = changes.find(({ name }) => this.isForeign(name));
    if (taken) {
      const path = this.#wiki.files.pathOf("pages", taken.name);
      const message = `${path} is not a page of this wiki, so nothing was written. Rename it, or give the wiki a subfolder of its own.`;
      throw new BacktrailError("invalid_page", message);
    }
    // In a shared folder, the record is also what makes a file a page.
    const authors = [...this.#pages.keys()]
      .map((page): [string, Authorship] => [page, this.authorship(page)])
      .filter(([, by]) => this.#wiki.isShared || JSON.stringify(by) !== "{}");
    const records = [
      ...this.#record("pages", WRITTEN, "pages", authors),
      ...this.#record("state", CURSORS, "units", [...this.cursors]),
    ];
    if (!isDryRun) this.#wiki.files.commit([...changes, ...others, ...records]);
    const named = (test: (change: Change) => boolean) => changes.filter(test).map(({ name }) => name);
    return {
      created: named(({ before }) => before === null),
      updated: named(({ before, after }) => before !== null && after !== null),
      removed: named(({ after }) => after === null),
    };
  }

  /** One line for each entry, so that a wiki under version control has small diffs. */
  #record(area: Change["area"], name: string, field: string, entries: [string, unknown][]): Change[] {
    const before = this.#wiki.files.read(area, name);
    const lines = entries.map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`).sort();
    const after = `{"version": ${VERSION}, "${field}": {\n${lines.join(",\n")}\n}}\n`;
    return after === before || (before === null && lines.length === 0) ? [] : [{ area, name, before, after }];
  }
}
