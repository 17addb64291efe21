import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { BacktrailError } from "@backtrail/schema";
import { decodeText } from "@backtrail/schema/files";
import { plainText, splitBlocks } from "../markdown/parse.js";
import { type Block, headingOf, levelOf, splitSections } from "../markdown/sections.js";
import { blockHash } from "../pages/merge.js";
import type { Resolver, Source, SourceEntry } from "../source.js";
import { markdownBelow } from "../storage/files.js";

/** Where Markdown lies that pages are written from. */
export interface DocumentSource {
  /** `arbitrary-md`: each `.md` file at or below `root` is a unit. `session-docs`: each folder in `root` is one. */
  kind: "arbitrary-md" | "session-docs";
  /** A folder, or for `arbitrary-md` also a file. */
  root: string;
  /** A regular expression for the start of a folder's name: group 1 is its date and group 2 its id. Others are left out. */
  dirPattern?: string;
  /** For a file name, the level 2 or 3 headings whose sections matter most. */
  extractors?: Record<string, { sections: string[] }>;
}

/** A Markdown file, or a folder of session docs. */
export interface Document extends Source {
  /** Its absolute path, which names it as a unit. */
  path: string;
  /** A hash of its text. It is ingested while the wiki has this cursor for `path`. */
  cursor: string;
  /** The latest change to any of its files, in epoch milliseconds. */
  modifiedAt: number;
  /** The targets of its `[[links]]`, sorted. */
  references: string[];
}

const DATED = /^(\d{4}-\d\d-\d\d)[-_ ]*(.*)/;
const LARGEST_FILE = 16 * 2 ** 20;

/**
 * Reads every unit of a source, ordered by path. Empty ones are left out.
 *
 * @param onSkipped - Told of each file that is too large or no text.
 * @throws `BacktrailError` `source_not_found` when `root` does not exist.
 */
export function readDocuments(
  source: DocumentSource,
  onSkipped: (why: string) => void = () => {},
): Document[] {
  const root = resolve(source.root);
  const stats = statSync(root, { throwIfNoEntry: false });
  if (!stats) throw new BacktrailError("source_not_found", `${root} does not exist. Check the path.`);
  if (source.kind === "arbitrary-md") {
    const files = stats.isDirectory() ? markdownBelow(root).map((path) => join(root, path)) : [root];
    return files.flatMap((file) => {
      const id = basename(file).replace(/\.(?:md|markdown)$/i, "");
      return documentOf(source, file, [file], id, DATED.exec(id)?.[1], onSkipped);
    });
  }
  if (!stats.isDirectory())
    throw new BacktrailError("source_not_found", `${root} is no folder, so it cannot hold session docs.`);
  const pattern = source.dirPattern === undefined ? undefined : new RegExp(`^(?:${source.dirPattern})`);
  return readdirSync(root, { withFileTypes: true })
    .flatMap((entry) => (entry.isDirectory() && !entry.name.startsWith(".") ? entry.name : []))
    .sort()
    .flatMap((name) => {
      const match = (pattern ?? DATED).exec(name);
      if (pattern && !match) return [];
      const folder = join(root, name);
      const files = markdownBelow(folder).map((path) => join(folder, path));
      return documentOf(
        source,
        folder,
        files,
        match?.[2] || name,
        DATED.exec(match?.[1] ?? "")?.[1],
        onSkipped,
      );
    });
}

/** What a path holds: session docs if it has dated folders and no Markdown of its own, else plain Markdown. */
export function detectSource(path: string): DocumentSource {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const files = isFolder ? markdownBelow(path) : [];
  const isDated =
    files.length > 0 &&
    files.every((file) => /^\d{4}-\d\d-\d\d[^/]*\//.test(file) || /^readme\.md$/i.test(file));
  return {
    kind: isDated && files.some((file) => file.includes("/")) ? "session-docs" : "arbitrary-md",
    root: path,
  };
}

/** The unit at a path: a configured one, or else the Markdown file or the folder of session docs that lies there. */
export function documentAt(configured: readonly Document[], given: string): Document | undefined {
  const path = resolve(given);
  const known = configured.find((each) => each.path === path);
  if (known || !existsSync(path)) return known;
  if (statSync(path).isDirectory()) {
    const name = basename(path).replace(/[^\w]/g, "\\$&");
    const dirPattern = String.raw`(?=${name}$)(\d{4}-\d\d-\d\d)[-_ ]*(.*)`;
    return readDocuments({ kind: "session-docs", root: dirname(path), dirPattern })[0];
  }
  return /\.(?:md|markdown)$/i.test(path)
    ? readDocuments({ kind: "arbitrary-md", root: path })[0]
    : undefined;
}

function documentOf(
  source: DocumentSource,
  path: string,
  files: readonly string[],
  id: string,
  named: string | undefined,
  onSkipped: (why: string) => void,
): Document[] {
  const read = files.flatMap((file) => {
    const { size, mtimeMs } = statSync(file);
    const text = size > LARGEST_FILE ? null : decodeText(readFileSync(file)).replace(/\r\n?/g, "\n");
    if (text !== null && !text.includes("\0")) return { file, text, mtimeMs };
    onSkipped(`${file} was left out: it is ${text === null ? "larger than 16 MiB" : "not text"}.`);
    return [];
  });
  const modifiedAt = Math.max(0, ...read.map(({ mtimeMs }) => mtimeMs));
  const stated = /^---[ \t]*\n(?:(?!---).*\n){0,50}?date:[ \t]+["']?(\d{4}-\d\d-\d\d)/.exec(
    read[0]?.text ?? "",
  )?.[1];
  const date =
    [named, stated].find((day) => Date.parse(day ?? "")) ?? new Date(modifiedAt).toISOString().slice(0, 10);
  const entries = read.flatMap(({ file, text }) =>
    entriesOf(file, text, date, source.extractors?.[basename(file)]?.sections),
  );
  if (entries.length === 0) return [];
  const whole = read.map(({ file, text }) => `${basename(file)}\n${text}`).join("\n");
  const heading = read.flatMap(({ text }) => splitBlocks(text)).find(({ text }) => levelOf(text) === 1);
  const references = [...new Set(whole.match(/(?<=\[\[)[^[\]|#\n]+(?=[^[\]\n]{0,200}\]\])/g))].sort();
  const title = plainText(heading?.text ?? "") || id;
  return [
    { kind: source.kind, id, date, title, entries, path, cursor: blockHash(whole), modifiedAt, references },
  ];
}

/** One for each section, which runs to the next heading of level 1 to 3. */
function entriesOf(
  file: string,
  text: string,
  date: string,
  extracted: readonly string[] = [],
): SourceEntry[] {
  const marked = extracted.map((heading) => heading.toLowerCase());
  return splitSections(splitBlocks(text), 3).flatMap((blocks: Block[]): SourceEntry[] => {
    const [first] = blocks;
    if (!first) return [];
    const level = levelOf(first.text);
    const heading = level > 0 ? plainText(headingOf(first.text)).replace(/:$/, "") : "";
    const isExtracted = level > 1 && marked.includes(heading.toLowerCase());
    const role = /^(?:key |design )?decisions?(?: made)?$/i.test(heading)
      ? "decision"
      : /^(?:open questions?|unresolved)$/i.test(heading)
        ? "open"
        : isExtracted
          ? "finding"
          : "text";
    return [
      {
        ref: `${pathToFileURL(file).href}#L${first.line}`,
        date,
        label: level > 1 ? `${basename(file)}:${heading}` : basename(file),
        role,
        text: blocks.map((block, at) => (at > 0 ? block.gap : "") + block.text).join(""),
      },
    ];
  });
}

/** Resolves `file://` refs to the sections of these documents. A line counts for the section that holds it. */
export function documentResolver(documents: readonly Document[]): Resolver {
  const sections = new Map<string, { line: number; entry: SourceEntry; document: Document }[]>();
  for (const document of documents) {
    for (const entry of document.entries) {
      const { path, line } = parseFileRef(entry.ref) ?? { path: "", line: 0 };
      sections.set(path, [...(sections.get(path) ?? []), { line, entry, document }]);
    }
  }
  return (ref) => {
    const { path = "", line = 0 } = parseFileRef(ref) ?? {};
    const known = sections.get(path);
    const found = known?.findLast((section) => section.line <= line) ?? known?.[0];
    if (!found || line >= found.line + found.entry.text.split("\n").length + 1) return null;
    const { kind, id, date, title } = found.document;
    return {
      ref: `${pathToFileURL(path).href}#L${line}`,
      date,
      label: found.entry.label,
      source: { kind, id, date, title },
    };
  };
}

/** Like {@link documentResolver}, but also resolves a ref to Markdown that is none of these documents. */
export function fileResolver(documents: readonly Document[]): Resolver {
  const inDocuments = documentResolver(documents);
  return (ref) => {
    const path = parseFileRef(ref)?.path;
    if (path === undefined) return null;
    const own = () => documentAt([], dirname(path)) ?? documentAt([], path) ?? [];
    return inDocuments(ref) ?? documentResolver([own()].flat())(ref);
  };
}

/** The path and line of a `file://` ref to a Markdown file that exists. Null for anything else. */
export function parseFileRef(ref: string): { path: string; line: number } | null {
  const [, url, line = "1"] = /^(file:\/\/\/[^#]+\.(?:md|markdown))(?:#L([1-9]\d{0,8}))?$/i.exec(ref) ?? [];
  try {
    const path = fileURLToPath(url ?? "");
    return existsSync(path) ? { path, line: Number(line) } : null;
  } catch {
    return null;
  }
}
