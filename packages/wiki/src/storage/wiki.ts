import { createRedactor } from "@backtrail/redact";
import { BacktrailError } from "@backtrail/schema";
import { isLaterVersion } from "@backtrail/schema/files";
import { INSTRUCTIONS, type Page } from "../pages/names.js";
import type { Source } from "../source.js";
import { type Change, type Files, FolderFiles, MemoryFiles } from "./files.js";
import { WRITTEN } from "./listed.js";

/** Options of {@link openWiki}. */
export interface WikiOptions {
  /** The folder of the pages, which the first write creates. Without one, the wiki lives in memory. */
  root?: string;
  /** `root` holds other notes too, as a vault does. Only files that the wiki created are read or changed. */
  isShared?: boolean;
  /** What a wiki in memory starts with: the text of each file, by its path in a wiki's folder. */
  files?: ReadonlyMap<string, string>;
  /** The folder of the cursors and the journal. Default: `.backtrail` in `root`. */
  state?: string;
  /** Masks secrets in all text that gets onto a page. Default: the built-in rules of `@backtrail/redact`. */
  redact?: (text: string) => string;
}

export const CURSORS = "cursors.json";
export const VERSION = 1;

/** A wiki's pages and cursors. It keeps nothing between calls. Only one process may write to it at a time. */
export class Wiki {
  /** @internal */
  readonly files: Files;
  /** @internal */
  readonly isShared: boolean;
  #redact: WikiOptions["redact"];

  /** @internal */
  constructor({ root, state, isShared = false, files = new Map(), redact }: WikiOptions) {
    this.isShared = isShared;
    this.files = root === undefined ? new MemoryFiles() : new FolderFiles(root, state, isShared);
    if (root === undefined)
      this.files.commit([...files].map(([name, after]) => ({ area: "pages", name, before: null, after })));
    this.#redact = redact;
  }

  /** Every page, ordered by path: all from before a write or all from after it, even one that runs or was killed. */
  pages(): Page[] {
    return this.files.markdown().filter(({ page }) => page !== INSTRUCTIONS);
  }

  /** A wiki in memory with the same pages and cursors, which can be changed without a trace here. */
  copy(): Wiki {
    const files = new Map(this.files.markdown().map(({ page, markdown }) => [page, markdown]));
    const copy = new Wiki({ files, redact: this.#redact });
    const records = [
      ["pages", WRITTEN],
      ["state", CURSORS],
    ] as const;
    copy.files.commit(
      records.map(([area, name]) => ({ area, name, before: null, after: this.files.read(area, name) })),
    );
    return copy;
  }

  /** How far each unit has been ingested, by the unit's name. */
  cursors(): Map<string, string> {
    const { units } = this.stored<{ units?: Record<string, string> }>("state", CURSORS);
    return new Map(Object.entries(units ?? {}));
  }

  /** Whether a write was killed after its point of no return. {@link Wiki.recover} finishes it. */
  get isInterrupted(): boolean {
    return this.files.isInterrupted();
  }

  /** Finishes a write that was killed, or clears it away if no page had changed. Every write does this first. */
  recover(): void {
    this.files.recover();
  }

  /** @internal */
  redact(text: string): string {
    this.#redact ??= createRedactor().redact;
    return this.#redact(text);
  }

  /** @internal */
  masked(source: Source): Source {
    const entries = source.entries.map((entry) => ({
      ...entry,
      text: this.redact(entry.text),
      label: this.redact(entry.label),
      ...(entry.symptom && { symptom: this.redact(entry.symptom) }),
      ...(entry.outcome && { outcome: { ...entry.outcome, evidence: this.redact(entry.outcome.evidence) } }),
      ...(entry.commits && { commits: entry.commits.map((subject) => this.redact(subject)) }),
    }));
    const rulings = source.rulings?.map((ruling) => ({
      ...ruling,
      summary: this.redact(ruling.summary),
      ...(ruling.rationale && { rationale: this.redact(ruling.rationale) }),
    }));
    return { ...source, title: this.redact(source.title), entries, ...(rulings && { rulings }) };
  }

  /** @internal */
  stored<Value extends object>(area: Change["area"], name: string): Partial<Value> {
    const text = this.files.read(area, name);
    if (text === null) return {};
    const path = this.files.pathOf(area, name);
    const value = parseObject(text);
    if (value && isLaterVersion(value.version, VERSION)) {
      const message = `${path} has format version ${value.version}, and this release reads ${VERSION}. Upgrade Backtrail.`;
      throw new BacktrailError("newer_format", message);
    }
    if (
      value?.version === VERSION &&
      Object.values(value).every((each) => each === VERSION || isObject(each))
    )
      return value as Partial<Value>;
    const loss = area === "state" ? "offer every source again" : "treat all text that has changed as yours";
    throw new BacktrailError("wiki_damaged", `${path} is damaged. Restore it, or delete it to ${loss}.`);
  }
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function parseObject(text: string): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : null;
  } catch {
    return null;
  }
}

/**
 * Opens a wiki. It reads and writes nothing yet.
 *
 * @example
 * const wiki = openWiki({ root: "wiki" });
 * buildWiki(wiki, sources.map((source) => takeNotes(wiki, source)));
 */
export function openWiki(options: WikiOptions = {}): Wiki {
  return new Wiki(options);
}
