/** A heading, paragraph, list item, quotation or code block: the unit in which pages are merged and cited. */
export interface Block {
  /** Exactly as written, without the line ends around it. */
  text: string;
  /** Where it starts, counted from 1. Absent in a block that is new. */
  line?: number;
  /** The blank lines before it, which hold as long as it `follows` the same text. */
  gap?: string;
  follows?: string;
}

const ITEM = /^(?:[-*+]|\d{1,9}[.)])[ \t]/;
const FENCE = /^\s*(`{3,}(?=[^`\n]*(?:\n|$))|~{3,})/;

/** 1 to 6 for a heading, else 0. */
export function levelOf(text: string): number {
  return /^#{1,6}(?=[ \t])/.exec(text)?.[0].length ?? 0;
}

export function headingOf(text: string): string {
  return text.slice(levelOf(text)).trim();
}

export function isItem(text: string): boolean {
  return ITEM.test(text);
}

/** False for headings, code, rules, comments and front matter. */
export function isProse(text: string): boolean {
  return !(levelOf(text) || FENCE.test(text) || /^(?: {4}|\t|<!--|---\s*(?:\n|$)|[*_]{3,}\s*$)/.test(text));
}

export function splitBlocks(markdown: string): Block[] {
  const lines = markdown.replace(/^\ufeff/, "").split(/\r?\n/);
  const blocks: Block[] = [];
  let gap = "\n";
  let fence = "";
  const isRule = (line = "") => line.trimEnd() === "---";
  const frontMatterEnd = isRule(lines[0]) ? lines.findIndex((line, at) => at > 0 && isRule(line)) : -1;
  for (const [index, line] of lines.entries()) {
    const last = blocks.at(-1);
    const isInside = fence !== "" || index <= frontMatterEnd;
    if (!isInside && line.trim() === "") {
      gap += `${line}\n`;
      continue;
    }
    if (last && (isInside || continues(last.text, line, gap))) last.text += gap + line;
    else blocks.push({ text: line, line: index + 1, gap, follows: last?.text });
    gap = "\n";
    const marker = FENCE.exec(line)?.[1];
    if (marker && !fence) fence = marker;
    else if (marker?.startsWith(fence)) fence = "";
  }
  // Text that is added after an open fence would turn into code.
  const last = blocks.at(-1);
  if (last && fence) last.text = `${last.text.trimEnd()}\n${fence}`;
  return blocks;
}

function continues(block: string, line: string, gap: string): boolean {
  if (isItem(block) && /^\s/.test(line)) return true;
  if (gap !== "\n" || !isProse(block) || block.startsWith("> Source:")) return false;
  return !(levelOf(line) || isItem(line) || FENCE.test(line) || (line[0] === ">" && block[0] !== ">"));
}

export function joinBlocks(blocks: readonly Block[]): string {
  const parts = blocks.map(({ text, gap, follows }, index) => {
    const before = blocks[index - 1]?.text;
    if (before === undefined) return text;
    if (gap !== undefined && follows === before) return gap + text;
    return (isItem(before) && isItem(text) ? "\n" : "\n\n") + text;
  });
  return `${parts.join("")}\n`;
}

/** Where the section that a heading opens ends. */
export function sectionEnd(blocks: readonly Block[], heading: number): number {
  const level = levelOf(blocks[heading]?.text ?? "");
  const end = blocks.findIndex(({ text }, at) => at > heading && levelOf(text) > 0 && levelOf(text) <= level);
  return end < 0 ? blocks.length : end;
}

/** The blocks before the first heading of this level or a higher one, and then each such heading with its blocks. */
export function splitSections(blocks: readonly Block[], level: number): Block[][] {
  const sections: Block[][] = [[]];
  for (const block of blocks) {
    if (levelOf(block.text) > 0 && levelOf(block.text) <= level) sections.push([]);
    sections.at(-1)?.push(block);
  }
  return sections;
}
