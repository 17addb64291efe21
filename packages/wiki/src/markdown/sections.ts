/** A heading, paragraph, list item, quotation or code block: the unit in which pages are merged and cited. */
export interface Block {
  /** Exactly as written, without the line ends around it. */
  text: string;
  /** Where it starts, counted from 1. Absent in a block that is new. */
  line?: number;
  /** The line ends before it. They are written back only while the block before it is still `follows`. */
  gap?: string;
  follows?: string;
}

/** 1 to 6 for a heading, else 0. */
export function levelOf(text: string): number {
  return /^#{1,6}(?=[ \t])/.exec(text)?.[0].length ?? 0;
}

export function headingOf(text: string): string {
  return text.slice(levelOf(text)).trim();
}

/** False for headings, code, rules, comments and front matter. */
export function isProse(text: string): boolean {
  return !(
    levelOf(text) || /^(?: {4}|\t| *```[^`\n]*(?:\n|$)| *~~~|<!--|---\s*(?:\n|$)|[*_]{3,}\s*$)/.test(text)
  );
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
