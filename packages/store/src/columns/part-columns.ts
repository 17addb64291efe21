import { copyIn, keep, kernel, reserve, view, zeros } from "../kernel/kernel.js";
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
import { findRun, RUN_FIELDS, Run, readRuns, type TurnLink } from "./runs.js";
import { Spans } from "./spans.js";

const DETAIL_PAGE_BYTES = DETAIL_PAGE_PARTS * DETAIL_BYTES;

/** The columns in the kernel's memory. Pages are added as searches need them. */
interface KernelCopy {
  codes: Uint8Array;
  codePages: Set<number>;
  runs: Int32Array;
  spans: number;
  details: Uint8Array;
  detailPages: Int32Array;
  detailCount: number;
}

/** What scoring and filtering need of every part, by part id. Pages are read when first needed. */
export class PartColumns {
  /** Above the id of every part. */
  readonly size: number;
  /** Above the row of every turn that there ever was. */
  readonly turnLimit: number;
  readonly spans: Spans;
  readonly #database: Database;
  readonly #codePages: (Uint8Array | undefined)[];
  #runs: Int32Array[] | undefined;
  /** Pages of details are kept in the order in which they were read, so that a few take little memory. */
  readonly #details: DataView;
  /** One more than each page's position in `#details`, or 0. */
  readonly #detailPages: Int32Array;
  #detailCount = 0;

  constructor(database: Database, nextPart: number) {
    this.#database = database;
    this.#codePages = new Array((nextPart >> CODE_PAGE_BITS) + 1).fill(undefined);
    this.size = this.#codePages.length * CODE_PAGE_PARTS;
    this.turnLimit =
      (database.get<{ seq: number }>("SELECT seq FROM sqlite_sequence WHERE name = 'turns'")?.seq ?? 0) + 1;
    this.spans = new Spans(database);
    this.#detailPages = new Int32Array(this.size >> DETAIL_PAGE_BITS);
    this.#details = new DataView(new ArrayBuffer((this.size + DETAIL_PAGE_PARTS) * DETAIL_BYTES));
  }

  /** Makes room for the columns in the kernel's memory, where they stay for as long as the index is unchanged. */
  keepInKernel(): KernelCopy {
    return keep(this, () => {
      const length = this.#allRuns().reduce((sum, page) => sum + page.length, 0);
      const runs = view(Int32Array, reserve(length * 4), length);
      let filled = 0;
      for (const page of this.#allRuns()) {
        runs.set(page, filled);
        filled += page.length;
      }
      return {
        codes: view(Uint8Array, reserve(this.size * 2), this.size * 2),
        codePages: new Set(),
        runs,
        spans: copyIn(Uint32Array, this.spans.fields),
        details: zeros(Uint8Array, this.#details.byteLength),
        detailPages: zeros(Int32Array, this.#detailPages.length),
        detailCount: 0,
      };
    });
  }

  /** Gives the kernel what it still lacks to score these lists of parts. Returns what makes it use these columns. */
  copyToKernel(lists: readonly Int32Array[]): () => void {
    const { codes, codePages, runs, spans } = this.keepInKernel();
    const wanted = lists.some((parts) => parts.length > this.#codePages.length * 2)
      ? this.#codePages.keys()
      : lists.flatMap((parts) => Array.from(parts, (part) => part >> CODE_PAGE_BITS));
    for (const page of wanted) {
      if (!codePages.has(page)) codes.set(this.#codePage(page), page * CODE_PAGE_PARTS * 2);
      codePages.add(page);
    }
    return () =>
      kernel().setColumns(
        codes.byteOffset,
        spans,
        this.spans.count,
        runs.byteOffset,
        runs.length / RUN_FIELDS,
      );
  }

  /** Gives the kernel the details of some parts, which lie at an address in ascending order. */
  copyDetailsToKernel(parts: number, length: number): void {
    const copy = this.keepInKernel();
    const catchUp = () => {
      if (copy.detailCount === this.#detailCount) return;
      const from = (copy.detailCount + 1) * DETAIL_PAGE_BYTES;
      const bytes = (this.#detailCount - copy.detailCount) * DETAIL_PAGE_BYTES;
      copy.details.set(new Uint8Array(this.#details.buffer, from, bytes), from);
      copy.detailPages.set(this.#detailPages);
      copy.detailCount = this.#detailCount;
    };
    catchUp();
    kernel().setDetails(copy.details.byteOffset, copy.detailPages.byteOffset);
    const missing = reserve(length * 4);
    const count = kernel().missingDetails(parts, length, missing);
    if (count > 0) this.#loadDetailPages(view(Int32Array, missing, count));
    catchUp();
  }

  codeOf(part: number): number {
    const page = this.#codePage(part >> CODE_PAGE_BITS);
    const at = (part & (CODE_PAGE_PARTS - 1)) * 2;
    return (page[at] as number) | ((page[at + 1] as number) << 8);
  }

  turnOf(part: number): TurnLink {
    const runs = this.#allRuns().findLast((page) => (page[Run.first] as number) <= part) ?? [];
    const run = findRun(runs, part);
    return { turn: runs[run + Run.turn] ?? 0, previousTurn: runs[run + Run.previousTurn] ?? 0 };
  }

  /** Reads the details of many parts in one query. Without it, each page is read when it is asked for. */
  loadDetails(parts: ArrayLike<number>): void {
    const wanted: number[] = [];
    for (let i = 0; i < parts.length; i++) {
      const page = (parts[i] as number) >> DETAIL_PAGE_BITS;
      if (this.#detailPages[page] === 0 && page !== wanted[wanted.length - 1]) wanted.push(page);
    }
    if (wanted.length > 0) this.#loadDetailPages(wanted);
  }

  /** Epoch seconds, or 0. */
  timeOf(part: number): number {
    return this.#details.getUint32(this.#offsetOf(part) + Detail.time, true);
  }

  /** One more than the position in `INTENTS` of the intent of a transcript's part, or 0. */
  intentOf(part: number): number {
    return this.labelOf(part) & Label.intent;
  }

  /** For an event, its salience in percent. For a transcript's part, see `Label`. */
  labelOf(part: number): number {
    return this.#details.getUint8(this.#offsetOf(part) + Detail.label);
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

  #loadDetailPages(pages: number[] | Int32Array): void {
    const row = this.#database.get<{ pages: string; data: Uint8Array | null }>(
      `SELECT json_group_array(page) AS pages, CAST(group_concat(data, '') AS BLOB) AS data FROM partDetails
       WHERE page IN (SELECT value FROM json_each(?))`,
      `[${pages.join()}]`,
    );
    if (!row?.data) return;
    new Uint8Array(this.#details.buffer).set(row.data, (this.#detailCount + 1) * DETAIL_PAGE_BYTES);
    for (const page of JSON.parse(row.pages) as number[]) this.#detailPages[page] = ++this.#detailCount;
  }

  #codePage(page: number): Uint8Array {
    this.#codePages[page] ??=
      this.#database.get<{ data: Uint8Array }>("SELECT data FROM partCodes WHERE page = ?", page)?.data ??
      new Uint8Array(CODE_PAGE_PARTS * 2);
    return this.#codePages[page];
  }

  #allRuns(): Int32Array[] {
    this.#runs ??= readRuns(this.#database);
    return this.#runs;
  }
}
