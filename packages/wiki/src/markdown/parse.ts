import MarkdownIt from "markdown-it";
import type Token from "markdown-it/lib/token.mjs";
import { oneLine } from "../text.js";
import type { Block } from "./sections.js";

/** HTML, tables and link definitions are read as paragraphs, so that an unclosed tag cannot swallow a page. */
const parser = new MarkdownIt().disable(["table", "reference", "strikethrough", "entity"]);
// Nothing is rendered, so every target is kept as it is written, `file://` ones too.
parser.validateLink = () => true;
parser.normalizeLink = String;
parser.normalizeLinkText = String;

/** Splits a page without losing a character: `joinBlocks` gives it back. */
export function splitBlocks(markdown: string): Block[] {
  const lines = markdown.replace(/^\ufeff/, "").split(/\r?\n/);
  const isRule = (line = "") => line.trimEnd() === "---";
  const body = isRule(lines[0]) ? lines.findIndex((line, at) => at > 0 && isRule(line)) + 1 : 0;
  const tokens: Token[] = [];
  parser.block.parse(`${lines.map((line, at) => (at < body ? "" : line)).join("\n")}\n`, parser, {}, tokens);

  const starts = new Set([0]);
  for (const { type, level, map } of tokens) {
    if (!map || level > (type === "list_item_open" ? 1 : 0)) continue;
    starts.add(map[0]);
    // Each source is a block of its own, also where several are listed in one quotation.
    for (let at = map[0]; type === "blockquote_open" && at < map[1]; at++)
      if (lines[at]?.startsWith("> Source:")) starts.add(at).add(at + 1);
  }
  const blocks: Block[] = [];
  let [gap, isNew] = ["\n", true];
  for (const [at, line] of lines.entries()) {
    isNew ||= starts.has(at);
    const last = blocks.at(-1);
    if (line.trim() === "") {
      gap += `${line}\n`;
      continue;
    }
    if (last && !isNew) last.text += gap + line;
    else blocks.push({ text: line, line: at + 1, gap, follows: last?.text });
    [gap, isNew] = ["\n", false];
  }
  // Text that is added after an open fence would turn into code.
  const [last, token] = [blocks.at(-1), tokens.at(-1)];
  if (last && token && isOpenFence(token)) last.text += `\n${token.markup}`;
  return blocks;
}

/** A closed fence spans two lines more than its content. */
function isOpenFence({ type, map, content }: Token): boolean {
  return type === "fence" && map !== null && map[1] - map[0] === content.split("\n").length;
}

/** Each line is read alone, so that a stray backtick cannot hide the citations below it. */
function inlineTokens(text: string): Token[] {
  return text.split("\n").flatMap((line) => parser.parseInline(line, {})[0]?.children ?? []);
}

function targetOf(token: Token): string | null {
  return token.attrGet("href") ?? token.attrGet("src");
}

/** The targets of the links in a text, outside its code spans. */
export function linksIn(text: string): string[] {
  return /\]\(|<\w/.test(text) ? inlineTokens(text).flatMap((token) => targetOf(token) ?? []) : [];
}

/** A block without its code and links. */
export function bareText(text: string): string {
  let isInLink = false;
  const words = inlineTokens(text).map(({ type, content, markup }) => {
    if (type.startsWith("link_")) isInLink = type === "link_open";
    return isInLink || /^(?:link_close|image|code_inline)$/.test(type) ? " " : content || markup;
  });
  return words.join("");
}

/** The names in a block's `[[links]]`, outside its code. */
export function namedLinksIn(text: string): string[] {
  if (!text.includes("[[")) return [];
  const bare = bareText(text.replaceAll("\\[", " "));
  return (bare.match(/(?<=\[\[)[^[\]|#\n]{1,200}(?=[^[\]\n]{0,200}\]\])/g) ?? []).map((name) => name.trim());
}

/**
 * What a block says, without its markup. Code keeps its backticks.
 *
 * @param isHidden - Which links to leave out, label and all.
 */
export function plainText(text: string, isHidden: (target: string) => boolean = () => false): string {
  let isInHidden = false;
  const shown = (token: Token): string => {
    const { type, content, markup, children } = token;
    if (type.startsWith("link_")) isInHidden = type === "link_open" && isHidden(targetOf(token) ?? "");
    if (isInHidden) return "";
    if (type === "code_inline") return markup + content + markup;
    if (type === "inline") return ` ${children?.map(shown).join("")}`.replace(/^ \[[ x]\]/, "");
    // Underscores are more often part of a name, such as `__init__.py`, than emphasis.
    if (/^(?:em|strong)_/.test(type)) return markup.replaceAll("*", "");
    return /break$|^fence$|^code_block$/.test(type) ? ` ${content}` : content;
  };
  const plain = parser.parse(text.trimStart(), {}).map(shown).join("");
  // Hidden citations leave their parentheses behind.
  return oneLine(plain.replace(/ ?\([; ]*\)(?=\s*$| [A-Z“])/g, ""));
}

/** The anchor that GitHub gives a heading. */
export function anchorOf(heading: string): string {
  return plainText(heading)
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}
