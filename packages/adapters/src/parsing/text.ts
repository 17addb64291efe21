import type { TranscriptRecord } from "../stream.js";
import { arrayOf, objectOf, stringOf } from "./fields.js";

/** What lies between the first `<tag>` and the `</tag>` after it. */
export function tagContent(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = start < 0 ? -1 : text.indexOf(`</${tag}>`, start);
  return end < 0 ? undefined : text.slice(start + tag.length + 2, end);
}

const ENTITIES: Readonly<Record<string, string>> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

/** The text that a client escaped to put it between tags. */
export function unescapeXml(text: string): string {
  return text.replace(/&(lt|gt|amp|quot|apos);/g, (entity, name) => ENTITIES[name] ?? entity);
}

/** The text without its `open`…`close` spans. An unclosed span stays, since a person may have typed it. */
export function withoutSpans(text: string, open: string, close: string): string {
  let kept = "";
  let from = 0;
  for (let start = text.indexOf(open); start >= 0; start = text.indexOf(open, from)) {
    const end = text.indexOf(close, start);
    if (end < 0) break;
    kept += text.slice(from, start);
    from = end + close.length;
  }
  return from === 0 ? text : (kept + text.slice(from)).trimEnd();
}

/**
 * Removes line numbers that `gutter` matches and captures. They must count up from the first line,
 * which spares output that merely starts with numbers, such as that of `du`.
 */
export function withoutGutter(text: string, gutter: RegExp): string {
  const first = Number(gutter.exec(text)?.[1]);
  if (Number.isNaN(first)) return text;
  const lines = text.split("\n");
  let count = 0;
  for (const line of lines) {
    const match = gutter.exec(line);
    if (!match) break;
    if (Number(match[1]) !== first + count) return text;
    lines[count++] = line.slice(match[0].length);
  }
  return count > 1 || first === 1 ? lines.join("\n") : text;
}

/** The lines that are not empty, joined. */
export function joinLines(lines: readonly (string | undefined)[]): string {
  return lines.filter(Boolean).join("\n");
}

/** The text of a string or of a list of content blocks. Images and other media have none. */
export function contentText(content: unknown): string {
  if (typeof content === "string") return content;
  return joinLines(
    arrayOf(content).map((item) => {
      const block = objectOf(item);
      return stringOf(item) ?? stringOf(block.text ?? block.tool_name ?? objectOf(block.resource).text);
    }),
  );
}

/** A message's content as a list of blocks. A plain string is a block of text. */
export function contentBlocks(content: unknown): TranscriptRecord[] {
  return [content ?? []]
    .flat()
    .map((block) => (typeof block === "string" ? { type: "text", text: block } : objectOf(block)));
}
