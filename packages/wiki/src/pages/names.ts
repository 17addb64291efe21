import { posix } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { plainText } from "../markdown/parse.js";
import { link } from "../markdown/write.js";

export const DECISIONS = "DECISIONS.md";
export const INDEX = "index.md";
/** The user's own instructions for writing pages. It is no page. */
export const INSTRUCTIONS = "SCHEMA.md";

/** What a page is, by where it lies. */
export type PageType = "index" | "decisions" | "entity" | "topic" | "other";

/** One Markdown file of the wiki. */
export interface Page {
  /** Its path in the wiki, with forward slashes. */
  page: string;
  /** Its whole text. */
  markdown: string;
}

/** The type of the page at a path. */
export function pageType(page: string): PageType {
  if (page === INDEX) return "index";
  if (page === DECISIONS) return "decisions";
  if (page.startsWith("entities/")) return "entity";
  return page.startsWith("topics/") ? "topic" : "other";
}

/** A page's first heading, or else its file's name. */
export function pageTitle({ page, markdown }: Page): string {
  return plainText(/^\ufeff?# (.+)/m.exec(markdown)?.[1] ?? "") || posix.basename(page, ".md");
}

/** The page with this path, title or file name. The name is never joined into a path. */
export function findPage(pages: readonly Page[], name: string): Page | undefined {
  const isSame = (other: string) => other.toLowerCase() === name.toLowerCase().replace(/\.md$/, "");
  return (
    pages.find(({ page }) => page === name) ??
    pages.find(({ page }) => isSame(page.slice(0, -3))) ??
    pages.find((each) => isSame(pageTitle(each)) || isSame(posix.basename(each.page, ".md")))
  );
}

/** Within the 255 bytes of a file name, in any script. */
const LONGEST_NAME = 60;

/** `topics/kebab-case.md` or `entities/PascalCase.md`. Only letters and digits of the name get into it. */
export function pathFor(type: "topic" | "entity", name: string): string {
  const words = name
    .normalize("NFC")
    .replace(/(?<=\p{L})\+\+/gu, "pp")
    .replace(/(?<=\p{L})#/gu, " sharp")
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu);
  if (!words)
    throw new BacktrailError("invalid_page", `The page name ${JSON.stringify(name)} has no letter or digit.`);
  const joined =
    type === "topic"
      ? words.join("-").toLowerCase()
      : words.map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join("");
  const stem = [...joined]
    .slice(0, LONGEST_NAME)
    .join("")
    // Windows keeps these names for devices.
    .replace(/^(?:con|prn|aux|nul|com\d|lpt\d)$/i, "$&_");
  return `${type === "topic" ? "topics" : "entities"}/${stem}.md`;
}

export function linkTo(from: string, page: string, label: string, anchor = ""): string {
  return link(label, targetOf(from, page) + (anchor && `#${anchor}`));
}

export function targetOf(from: string, page: string): string {
  return posix.relative(`/${posix.dirname(from)}`, `/${page}`).replace(/[%#?]/g, encodeURIComponent);
}
