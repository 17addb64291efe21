import { existsSync, readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";

const ROOT = new URL("..", import.meta.url);
const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  "examples/README.md",
  ...readdirSync(new URL("docs", ROOT)).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
  ...readdirSync(new URL("packages", ROOT)).map((name) => `packages/${name}/README.md`),
].filter((page) => existsSync(new URL(page, ROOT)));

const markdown = new MarkdownIt();
const tokensOf = (page: URL) => markdown.parse(readFileSync(page, "utf8"), {});

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(page: URL) {
  return tokensOf(page).flatMap((token, at, tokens) => {
    if (token.type !== "heading_open") return [];
    const title = tokens[at + 1].children.map(({ content }) => content).join("");
    return `#${title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-")}`;
  });
}

function brokenLinksOf(page: URL) {
  return tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
    .filter((link) => {
      const target = new URL(link, page);
      if (target.protocol !== "file:") return false;
      if (!existsSync(fileURLToPath(target))) return true;
      return target.hash !== "" && !anchorsOf(target).includes(decodeURIComponent(target.hash));
    });
}

test("every relative link of the docs leads to a file, and to a heading that it has", () => {
  const broken = PAGES.flatMap((page) =>
    brokenLinksOf(new URL(page, ROOT)).map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
