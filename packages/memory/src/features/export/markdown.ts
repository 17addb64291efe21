import { RECALL_END, RECALL_START } from "@backtrail/schema";
import type MarkdownIt from "markdown-it";
import { fenced, literal } from "../../core/text/markdown.js";
import type { ExportOutline, OutlineEntry } from "./outline.js";

/** A fenced block, a code span or an escape, which all stay as they are; else the start of a tag or an image. */
const MARKUP =
  /^[ \t]*(`{3,}(?!.*`)|~{3,}).*\n[\s\S]*?^[ \t]*\1[`~]*[ \t]*$|(?<!`)(`+)(?!`).{1,2000}?(?<!`)\2(?!`)|\\.|(<(?=[a-z/!?])|!(?=\[))/gim;

export async function markdownOf({ title, facts, sections }: ExportOutline): Promise<string[]> {
  const { default: MarkdownIt } = await import("markdown-it");
  const parser = new MarkdownIt({ html: true });
  const entryOf = ({ label, text, listings = [] }: OutlineEntry) => [
    `**${literal(label).trim()}**`,
    ...(text ? [contained(parser, text)] : []),
    ...listings.map((listing) => fenced(listing)),
  ];
  const blocks = [
    `<!-- ${RECALL_START} -->\n# ${literal(title)}`,
    facts.map(([name, value]) => `- **${name}:** ${literal(value)}`).join("\n"),
    ...sections.flatMap(({ heading, note, entries }) => [
      `## ${literal(heading)}`,
      ...(note ? [`*${note}*`] : []),
      ...entries.flatMap(entryOf),
    ]),
  ];
  return [...blocks.map((block) => `${block}\n\n`), `<!-- ${RECALL_END} -->`];
}

/**
 * A message as Markdown that has no tags or images, and cannot swallow what follows it. The parser has the last
 * word: a message that fails, such as one with an open fence, is shown as code.
 */
function contained(parser: MarkdownIt, message: string): string {
  const escaped = message.replace(MARKUP, (match, _fence, _ticks, opener) => (opener ? `\\${match}` : match));
  const tokens = parser.parse(`${escaped}\n\n# next`, {});
  const isActive = tokens
    .flatMap((token) => token.children ?? token)
    .some(({ type }) => type === "image" || type.startsWith("html_"));
  return isActive || tokens.at(-1)?.type !== "heading_close" ? fenced(message) : escaped.trimEnd();
}
