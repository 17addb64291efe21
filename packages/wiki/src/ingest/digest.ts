import type { SourceEntry } from "../source.js";

/** Room for an entry's ref and label, and the lines around it. */
const FRAME = 60;

/**
 * Splits entries into pages of about `characters` each. Nothing is left out: a longer entry continues on the next page,
 * under the same ref.
 */
export function paginate(entries: readonly SourceEntry[], characters: number): SourceEntry[][] {
  const pages: SourceEntry[][] = [[]];
  let room = characters;
  for (const entry of entries.flatMap((each) => pieces(each, characters))) {
    const size = sizeOf(entry);
    if (size > room && room < characters) {
      pages.push([]);
      room = characters;
    }
    pages.at(-1)?.push(entry);
    room -= size;
  }
  return pages;
}

function sizeOf({ text, ref, label, files = [], commits = [] }: SourceEntry): number {
  return text.length + ref.length + label.length + [...files, ...commits].join(", ").length + FRAME;
}

function pieces(entry: SourceEntry, characters: number): SourceEntry[] {
  const { files, commits, ...rest } = entry;
  const length = Math.max(characters - sizeOf({ ...entry, text: "" }), Math.ceil(characters / 4), 2);
  const found: SourceEntry[] = [];
  let { text } = entry;
  while (text.length > length) {
    const head = text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
    const end =
      [head.lastIndexOf("\n"), head.lastIndexOf(" ")].find((at) => at > length / 2) ?? head.length - 1;
    found.push({ ...rest, text: text.slice(0, end + 1) });
    text = text.slice(end + 1);
  }
  return [...found, { ...entry, text }];
}
