import type { Database } from "../sqlite/database.js";
import {
  CODE_PAGE_BITS,
  CODE_PAGE_PARTS,
  DETAIL_BYTES,
  DETAIL_PAGE_BITS,
  DETAIL_PAGE_PARTS,
  Detail,
} from "./layout.js";
import { Spans } from "./spans.js";

const DETAIL_PAGE_BYTES = DETAIL_PAGE_PARTS * DETAIL_BYTES;

/** What scoring and filtering need of every part, by part id. Pages are read when first needed. */
export class PartColumns {
  readonly size: number;
  /** Valid for the parts that `loadCodes` was given. */
  readonly codes: Uint16Array;
  readonly spans: Spans;
  readonly #database: Database;
  readonly #hasCodes: Uint8Array;
  /** Pages of details are kept in the order in which they were read, so that a few take little memory. */
  readonly #details: DataView;
  /** One more than each page's position in `#details`, or 0. */
  readonly #detailPages: Int32Array;
  #detailCount = 0;

  constructor(database: Database, nextPart: number) {
    this.#database = database;
    this.#hasCodes = new Uint8Array((nextPart >> CODE_PAGE_BITS) + 1);
    this.size = this.#hasCodes.length * CODE_PAGE_PARTS;
    this.codes = new Uint16Array(this.size);
    this.spans = new Spans(database);
    this.#detailPages = new Int32Array(this.size >> DETAIL_PAGE_BITS);
    this.#details = new DataView(new ArrayBuffer((this.size + DETAIL_PAGE_PARTS) * DETAIL_BYTES));
  }

  loadCodes(parts: ArrayLike<number>): void {
    const pages = this.#hasCodes.length;
    if (parts.length > pages * 8) for (let page = 0; page < pages; page++) this.#loadCodePage(page);
    else for (let i = 0; i < parts.length; i++) this.#loadCodePage((parts[i] as number) >> CODE_PAGE_BITS);
  }

  /** Reads the details of many parts in one query. Without it, each page is read when it is asked for. */
  loadDetails(parts: readonly number[]): void {
    const wanted: number[] = [];
    for (let i = 0; i < parts.length; i++) {
      const page = (parts[i] as number) >> DETAIL_PAGE_BITS;
      if (this.#detailPages[page] === 0 && page !== wanted[wanted.length - 1]) wanted.push(page);
    }
    if (wanted.length > 0) this.#loadDetailPages(wanted);
  }

  /**
   * A thread's number within its session in the high half, and the turn in the low half: neighbouring turns
   * differ by one. For an event, its salience in percent.
   */
  placeOf(part: number): number {
    return this.#details.getUint32(this.#offsetOf(part) + Detail.place, true);
  }

  /** Epoch seconds, or 0. */
  timeOf(part: number): number {
    return this.#details.getUint32(this.#offsetOf(part) + Detail.time, true);
  }

  /** One more than the position in `INTENTS` of its turn's intent, or 0. */
  intentOf(part: number): number {
    return this.#details.getUint8(this.#offsetOf(part) + Detail.intent);
  }

  /** Whether a part's time, in epoch seconds, is from `since` up to `before`. Its span can mostly tell. */
  isWithin(part: number, since: number, before: number): boolean {
    const share = this.spans.within(this.spans.find(part), since, before);
    return share === "some" ? this.timeOf(part) >= since && this.timeOf(part) < before : share === "all";
  }

  #offsetOf(part: number): number {
    const page = part >> DETAIL_PAGE_BITS;
    if (this.#detailPages[page] === 0) {
      // Whoever asks part by part is mostly going through them in order.
      const ahead = Array.from({ length: 16 }, (_, step) => page + step);
      this.#loadDetailPages(ahead.filter((each) => this.#detailPages[each] === 0));
    }
    // A page that is missing reads as the zeros at the start.
    const position = this.#detailPages[page] ?? 0;
    return position * DETAIL_PAGE_BYTES + (part & (DETAIL_PAGE_PARTS - 1)) * DETAIL_BYTES;
  }

  #loadDetailPages(pages: number[]): void {
    const row = this.#database.get<{ pages: string; data: Uint8Array | null }>(
      `SELECT json_group_array(page) AS pages, CAST(group_concat(data, '') AS BLOB) AS data FROM partDetails
       WHERE page IN (SELECT value FROM json_each(?))`,
      JSON.stringify(pages),
    );
    if (!row?.data) return;
    new Uint8Array(this.#details.buffer).set(row.data, (this.#detailCount + 1) * DETAIL_PAGE_BYTES);
    for (const page of JSON.parse(row.pages) as number[]) this.#detailPages[page] = ++this.#detailCount;
  }

  #loadCodePage(page: number): void {
    if (this.#hasCodes[page] !== 0) return;
    const row = this.#database.get<{ data: Uint8Array }>("SELECT data FROM partCodes WHERE page = ?", page);
    if (row) new Uint8Array(this.codes.buffer).set(row.data, page * CODE_PAGE_PARTS * 2);
    this.#hasCodes[page] = 1;
  }
}
