import type { Database } from "../sqlite/database.js";
import {
  CODE_PAGE_BITS,
  CODE_PAGE_PARTS,
  DETAIL_BYTES,
  DETAIL_PAGE_BITS,
  DETAIL_PAGE_PARTS,
  Detail,
  Label,
} from "./layout.js";
import { RunsEditor } from "./runs.js";
import { Spans } from "./spans.js";

/** What `PartColumns` tells of a part beyond its code. */
export interface PartDetails {
  /** Epoch milliseconds, or null. */
  time: number | null;
  label: number;
}

/** One table of pages, of which those in use are held until they are saved. */
class Pages {
  readonly #database: Database;
  readonly #table: string;
  readonly #pageBytes: number;
  readonly #held = new Map<number, DataView>();
  readonly #changed = new Set<number>();

  constructor(database: Database, table: "partCodes" | "partDetails", pageBytes: number) {
    this.#database = database;
    this.#table = table;
    this.#pageBytes = pageBytes;
  }

  read(page: number): DataView {
    let view = this.#held.get(page);
    if (!view) {
      const bytes = new Uint8Array(this.#pageBytes);
      const sql = `SELECT data FROM ${this.#table} WHERE page = ?`;
      bytes.set(this.#database.get<{ data: Uint8Array }>(sql, page)?.data ?? []);
      view = new DataView(bytes.buffer);
      this.#held.set(page, view);
    }
    return view;
  }

  edit(page: number): DataView {
    this.#changed.add(page);
    return this.read(page);
  }

  save(): void {
    for (const page of this.#changed) {
      const bytes = new Uint8Array(this.read(page).buffer);
      this.#database.run(`INSERT OR REPLACE INTO ${this.#table} VALUES (?, ?)`, page, bytes);
    }
  }
}

/** Changes part columns within one transaction. */
export class PartColumnsEditor {
  readonly spans: Spans;
  readonly runs: RunsEditor;
  readonly #database: Database;
  readonly #codes: Pages;
  readonly #details: Pages;

  constructor(database: Database) {
    this.#database = database;
    this.spans = new Spans(database);
    this.runs = new RunsEditor(database);
    this.#codes = new Pages(database, "partCodes", CODE_PAGE_PARTS * 2);
    this.#details = new Pages(database, "partDetails", DETAIL_PAGE_PARTS * DETAIL_BYTES);
  }

  codeOf(part: number): number {
    return this.#codes.read(part >> CODE_PAGE_BITS).getUint16((part % CODE_PAGE_PARTS) * 2, true);
  }

  setCode(part: number, code: number): void {
    this.#codes.edit(part >> CODE_PAGE_BITS).setUint16((part % CODE_PAGE_PARTS) * 2, code, true);
  }

  setDetails(part: number, { time, label }: PartDetails): void {
    const seconds = Math.min(Math.max(Math.floor((time ?? 0) / 1000), 0), 0xffffffff);
    const page = this.#details.edit(part >> DETAIL_PAGE_BITS);
    const at = (part % DETAIL_PAGE_PARTS) * DETAIL_BYTES;
    page.setUint32(at + Detail.time, seconds, true);
    page.setUint8(at + Detail.label, label);
    this.spans.widen(part, seconds);
  }

  /** @param type - The position in `ACTION_TYPES` of an event that the part stands for, if that tells all of it. */
  addAction(part: number, type: number = Label.lookUp): void {
    const page = this.#details.edit(part >> DETAIL_PAGE_BITS);
    const at = (part % DETAIL_PAGE_PARTS) * DETAIL_BYTES + Detail.label;
    const label = page.getUint8(at);
    const action = label > Label.intent ? Label.lookUp : Math.min(type + 1, Label.lookUp);
    page.setUint8(at, label | (action << Label.actionShift));
  }

  save(): void {
    this.#codes.save();
    this.#details.save();
    this.runs.save();
    this.spans.save(this.#database);
  }
}
