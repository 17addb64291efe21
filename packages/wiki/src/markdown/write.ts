import { oneLine } from "../text.js";
import type { Block } from "./sections.js";

/** What GitHub or Obsidian would read as markup: also tags, highlights, comments, mathematics and entities. */
const MARKUP =
  /`[^`]+`(?!`)|[\\`*[\]<~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|(?<!\S)#|&(?=#?\w+;)|%(?=%)|=(?==)/gu;
const ITEM = /^(?:[-*+]|\d{1,9}[.)])[ \t]/;

/** Markdown that shows exactly this text, on one line. Code spans stay code. */
export function literal(text: string): string {
  return oneLine(text)
    .replace(MARKUP, (found) => (found.length > 1 ? found : `\\${found}`))
    .replace(/^[-+>]|(?<=^\d+)[.)](?= )/, "\\$&");
}

/** A code span that shows exactly this text, on one line. */
export function code(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const [fence, gap] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return fence + gap + oneLine(text) + gap + fence;
}

export function link(label: string, target: string): string {
  return `[${literal(label.replaceAll("`", ""))}](${safeTarget(target)})`;
}

export function safeTarget(target: string): string {
  return target.replace(/[\s()<>\\`"]/g, (character) =>
    "()".includes(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character),
  );
}

export function joinBlocks(blocks: readonly Block[]): string {
  const parts = blocks.map(({ text, gap, follows }, index) => {
    const before = blocks[index - 1]?.text;
    if (before === undefined) return text;
    if (gap !== undefined && follows === before) return gap + text;
    return (ITEM.test(before) && ITEM.test(text) ? "\n" : "\n\n") + text;
  });
  return `${parts.join("")}\n`;
}
