import { anchorOf } from "../markdown/parse.js";
import { literal } from "../markdown/write.js";
import { cite, sourceLine } from "../pages/citations.js";
import { detailHeading } from "../pages/layout.js";
import type { Built } from "../pages/merge.js";
import { DECISIONS, linkTo } from "../pages/names.js";
import type { Place } from "../source.js";
import type { Notes } from "./notes.js";
import type { Logged, Subject } from "./outline.js";
import type { Quote } from "./quotes.js";

/** Collects the blocks of one page, and the sources that they cite. */
export class PageWriter {
  readonly page: string;
  readonly #blocks = new Map<string, string>();
  readonly #cited = new Set<Notes>();
  readonly #log: ReadonlyMap<string, Logged[]>;

  /** @param log - The decisions, by their refs. */
  constructor(page: string, title: string, log: ReadonlyMap<string, Logged[]>) {
    this.page = page;
    this.#log = log;
    this.add("title", `# ${literal(title)}`);
  }

  add(key: string, text: string): void {
    if (!this.#blocks.has(key)) this.#blocks.set(key, text);
  }

  /** A section without blocks is left out. */
  section(heading: string, blocks: readonly Built[]): void {
    if (blocks.length > 0) this.add(heading, heading);
    for (const { key, text } of blocks) this.add(`${heading} ${key}`, text);
  }

  cite(notes: Notes, ...places: Place[]): string {
    this.#cited.add(notes);
    return cite(...places);
  }

  link({ page, name }: Subject): string {
    return linkTo(this.page, page, name);
  }

  linkDecision({ title, heading }: Logged): string {
    return linkTo(this.page, DECISIONS, title, anchorOf(heading));
  }

  /** A list item. Words from the place of a decision that has been superseded are marked so. */
  quote(notes: Notes, quote: Quote): Built {
    const asked = quote.asked ? `*${literal(quote.asked)}* → ` : "";
    const made = this.#log.get(quote.ref) ?? [];
    const later = made.every(({ supersededBy }) => supersededBy) ? made[0]?.supersededBy : undefined;
    const mark = later ? ` **Superseded** on ${later.date} by ${this.linkDecision(later)}.` : "";
    const text = `- ${asked}${literal(quote.text)}${this.cite(notes, quote)}${mark}`;
    return { key: `${quote.ref} ${quote.text.slice(0, 40)}`, text };
  }

  /** The part of `## Details` for one source. */
  detail(notes: Notes, items: readonly Built[]): Built[] {
    const { kind, id, date } = notes.source;
    return items.length > 0
      ? [{ key: `${date} ${kind} ${id}`, text: detailHeading(notes.source) }, ...items]
      : [];
  }

  blocks(): Built[] {
    return [...this.#blocks].map(([key, text]) => ({ key, text }));
  }

  /** The blocks, ending with the list of sources. */
  finish(): Built[] {
    const lines = [...this.#cited].map(({ source }) => sourceLine(source)).sort();
    this.section(
      "## Sessions",
      lines.map((text) => ({ key: text, text })),
    );
    return this.blocks();
  }
}
