import { existsSync } from "node:fs";
import { posix } from "node:path";
import { parseWikiRef } from "@backtrail/schema";
import { anchorOf, linksIn, namedLinksIn, plainText, splitBlocks } from "./markdown/parse.js";
import { type Block, headingOf, isProse, levelOf, splitSections } from "./markdown/sections.js";
import {
  formatKey,
  isConflict,
  isRef,
  isSameSource,
  keysIn,
  refsIn,
  saysSomething,
} from "./pages/citations.js";
import { fingerprint } from "./pages/merge.js";
import { pageType } from "./pages/names.js";
import type { Resolver, SourceKey } from "./source.js";
import { authorshipOf } from "./storage/draft.js";
import type { Wiki } from "./storage/wiki.js";
import { clipped } from "./text.js";

/** Something wrong on a page. */
export interface Fault {
  /** What is wrong. */
  type: "dead-link" | "unresolved-citation" | "uncited-claim" | "open-conflict";
  /** The page's path in the wiki. */
  page: string;
  /** Counted from 1. */
  line: number;
  /** The link, the citation or the start of the claim. */
  text: string;
}

/** Options of {@link checkWiki}. */
export interface CheckOptions {
  /** Looks up a ref. */
  resolve: Resolver;
  /** Whether a source exists. It is asked only if no ref on the key's page leads to that source. Default: none does. */
  hasSource?: (key: SourceKey) => boolean;
}

/** What {@link checkWiki} looked at and found. */
export interface CheckResult {
  /** How many pages there are. */
  pages: number;
  /** How many refs and keys they hold. */
  citations: number;
  /** By page and line. */
  faults: Fault[];
}

/** Finds dead links, citations that lead nowhere, claims without a citation, and open conflicts. */
export function checkWiki(wiki: Wiki, { resolve, hasSource }: CheckOptions): CheckResult {
  const pages = new Map(wiki.pages().map(({ page, markdown }) => [page, splitBlocks(markdown)]));
  const authors = authorshipOf(wiki);
  const anchors = new Map([...pages].map(([page, blocks]) => [page, anchorsOf(blocks)]));
  const isAlive = (from: string, target: string) => {
    const named = parseWikiRef(target);
    if (named) return pages.has(named.page);
    if (/^(?:[a-z][a-z0-9+.-]*:|\/\/)/i.test(target)) return true;
    const [path = "", anchor = ""] = target.split("#").map(decoded);
    const page = path ? posix.join(path.startsWith("/") ? "." : posix.dirname(from), path) : from;
    const known = anchors.get(page);
    return known ? !anchor || known.has(anchor.toLowerCase()) : existsSync(wiki.files.pathOf("pages", page));
  };
  // Obsidian finds a `[[link]]` by the end of its path, in any case. One with an extension may be an attachment.
  const paths = [...pages.keys()].map((page) => `/${page.toLowerCase()}`);
  const isNamed = (name: string) =>
    /\.(?!md$)[a-z0-9]{2,6}$/i.test(name) ||
    paths.some((path) => path.endsWith(`/${name.toLowerCase().replace(/^[./]*\/|\.md$/g, "")}.md`));
  const faults: Fault[] = [];
  let citations = 0;
  for (const [page, blocks] of pages) {
    const resolved = new Map(blocks.flatMap(({ text }) => refsIn(text)).map((ref) => [ref, resolve(ref)]));
    const sources = [...resolved.values()].flatMap((citation) => citation?.source ?? []);
    const uncited = uncitedIn(page, blocks, new Set(authors.get(page)?.imported));
    for (const block of blocks.filter(({ text }) => isProse(text))) {
      const report = (type: Fault["type"], text: string) =>
        faults.push({ type, page, line: block.line ?? 1, text });
      const [refs, keys] = [refsIn(block.text), keysIn(block.text)];
      citations += refs.length + keys.length;
      for (const target of linksIn(block.text)) if (!isAlive(page, target)) report("dead-link", target);
      for (const name of namedLinksIn(block.text)) if (!isNamed(name)) report("dead-link", `[[${name}]]`);
      for (const ref of refs) if (!resolved.get(ref)) report("unresolved-citation", ref);
      for (const key of refs.length > 0 ? [] : keys) {
        if (!sources.some((source) => isSameSource(source, key)) && !hasSource?.(key))
          report("unresolved-citation", formatKey(key));
      }
      if (isConflict(block.text)) report("open-conflict", excerpt(block));
      else if (uncited.has(block)) report("uncited-claim", excerpt(block));
    }
  }
  return { pages: pages.size, citations, faults };
}

function excerpt({ text }: Block): string {
  return clipped(plainText(text, isRef), 100);
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The anchors of a page's headings, both as GitHub and as Obsidian make them. */
function anchorsOf(blocks: readonly Block[]): Set<string> {
  const anchors = new Set<string>();
  for (const { text } of blocks.filter((block) => levelOf(block.text) > 0)) {
    const anchor = anchorOf(text);
    let copy = 0;
    while (anchors.has(copy ? `${anchor}-${copy}` : anchor)) copy++;
    anchors.add(copy ? `${anchor}-${copy}` : anchor).add(headingOf(text).toLowerCase());
  }
  return anchors;
}

/** The index and pages outside the layout make no claims. The fields of a decision share its `**Session:**` line. */
function uncitedIn(page: string, blocks: readonly Block[], imported: ReadonlySet<string>): Set<Block> {
  const type = pageType(page);
  if (type === "index" || type === "other") return new Set();
  const isCited = ({ text }: Block) => refsIn(text).length + keysIn(text).length > 0;
  return new Set(
    splitSections(blocks, 2).flatMap((section) => {
      const hasSession =
        type === "decisions" &&
        section.some(({ text }) => text.includes("**Session:**") && isCited({ text }));
      return section.filter(
        (block) =>
          saysSomething(block.text) &&
          !isCited(block) &&
          !imported.has(fingerprint(block.text)) &&
          !(hasSession && /^\*\*\w+:\*\*/.test(block.text)),
      );
    }),
  );
}
