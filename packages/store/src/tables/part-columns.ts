import type { Database } from "../sqlite/database.js";

const PAGE_BITS = 12;
const PAGE_PARTS = 1 << PAGE_BITS;
const PAGE_BYTES = PAGE_PARTS * 16;

/** The attributes of {@link PAGE_PARTS} consecutive parts, or of all. */
export interface Columns {
  /** 0 for events. */
  session: Uint32Array;
  /**
   * A thread's number within its session in the high half, and the turn in the low half: neighbouring turns
   * differ by one. For an event, its salience in percent.
   */
  place: Uint32Array;
  /** Epoch seconds, or 0. */
  time: Uint32Array;
  /** In terms, capped. */
  length: Uint16Array;
  flags: Uint8Array;
  /** One more than the position in `INTENTS` of its turn's intent, or 0. */
  intent: Uint8Array;
}

function viewPage(bytes: Uint8Array): Columns {
  const { buffer, byteOffset } = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  return {
    session: new Uint32Array(buffer, byteOffset, PAGE_PARTS),
    place: new Uint32Array(buffer, byteOffset + PAGE_PARTS * 4, PAGE_PARTS),
    time: new Uint32Array(buffer, byteOffset + PAGE_PARTS * 8, PAGE_PARTS),
    length: new Uint16Array(buffer, byteOffset + PAGE_PARTS * 12, PAGE_PARTS),
    flags: new Uint8Array(buffer, byteOffset + PAGE_PARTS * 14, PAGE_PARTS),
    intent: new Uint8Array(buffer, byteOffset + PAGE_PARTS * 15, PAGE_PARTS),
  };
}

function readPage(database: Database, page: number): Uint8Array {
  const row = database.get<{ data: Uint8Array }>("SELECT data FROM partColumns WHERE page = ?", page);
  return row?.data ?? new Uint8Array(PAGE_BYTES);
}

/**
 * What scoring and filtering need of every part, as arrays indexed by part id. A row lookup for each match
 * would cost a hundred times more. Pages are read when first needed.
 */
export class PartColumns implements Columns {
  readonly size: number;
  readonly session: Uint32Array;
  readonly place: Uint32Array;
  readonly time: Uint32Array;
  readonly length: Uint16Array;
  readonly flags: Uint8Array;
  readonly intent: Uint8Array;
  readonly #database: Database;
  readonly #loaded: Uint8Array;

  constructor(database: Database, nextPart: number) {
    this.#database = database;
    this.#loaded = new Uint8Array((nextPart >> PAGE_BITS) + 1);
    this.size = this.#loaded.length * PAGE_PARTS;
    this.session = new Uint32Array(this.size);
    this.place = new Uint32Array(this.size);
    this.time = new Uint32Array(this.size);
    this.length = new Uint16Array(this.size);
    this.flags = new Uint8Array(this.size);
    this.intent = new Uint8Array(this.size);
  }

  /** Makes the arrays valid for these parts, which are in ascending order. */
  load(parts: Uint32Array): void {
    const pages = this.#loaded.length;
    if (parts.length > pages * 8) for (let page = 0; page < pages; page++) this.#loadPage(page);
    else for (const part of parts) this.#loadPage(part >> PAGE_BITS);
  }

  #loadPage(page: number): void {
    if (this.#loaded[page] !== 0) return;
    const columns = viewPage(readPage(this.#database, page));
    const at = page * PAGE_PARTS;
    this.session.set(columns.session, at);
    this.place.set(columns.place, at);
    this.time.set(columns.time, at);
    this.length.set(columns.length, at);
    this.flags.set(columns.flags, at);
    this.intent.set(columns.intent, at);
    this.#loaded[page] = 1;
  }
}

/** Changes part columns, page by page, until they are saved. */
export class PartColumnsEditor {
  readonly #database: Database;
  readonly #pages = new Map<number, { bytes: Uint8Array; columns: Columns; changed: boolean }>();

  constructor(database: Database) {
    this.#database = database;
  }

  get(part: number, column: keyof Columns): number {
    return this.#page(part).columns[column][part % PAGE_PARTS] ?? 0;
  }

  /** The page that holds `part`, to change, and the part's index in it. */
  edit(part: number): [Columns, number] {
    const page = this.#page(part);
    page.changed = true;
    return [page.columns, part % PAGE_PARTS];
  }

  save(): void {
    for (const [page, { bytes, changed }] of this.#pages) {
      if (changed) this.#database.run("INSERT OR REPLACE INTO partColumns VALUES (?, ?)", page, bytes);
    }
    this.#pages.clear();
  }

  #page(part: number) {
    let page = this.#pages.get(part >> PAGE_BITS);
    if (!page) {
      const bytes = new Uint8Array(readPage(this.#database, part >> PAGE_BITS));
      page = { bytes, columns: viewPage(bytes), changed: false };
      this.#pages.set(part >> PAGE_BITS, page);
    }
    return page;
  }
}
