import { type Block, headingOf, levelOf, sectionEnd, splitSections } from "../markdown/sections.js";
import { literal } from "../markdown/write.js";
import type { Place, SourceName } from "../source.js";
import { clipped, oneLine } from "../text.js";
import { cite, formatKey } from "./citations.js";

/** The sections of topics and entities, in the order in which a page has them. */
const SECTIONS = [
  "overview",
  "role",
  "decisions",
  "rules",
  "known failures",
  "commands",
  "relationships",
  "left open",
  "details",
  "sessions",
];

const LONGEST_TITLE = 100;

/** A title is often a first prompt, whose greeting and "can you please" say nothing. */
function shownTitle(title: string): string {
  const rest = oneLine(title).replace(
    /^(?:(?:hey|hi|hello)(?: \w+)?[,!] )?(?:(?:can|could|would) you )?(?:please )?(?=.)/i,
    "",
  );
  return literal(clipped(rest, LONGEST_TITLE));
}

export function detailHeading({ date, id, title }: SourceName): string {
  const short = /^[0-9a-f]{8}-[0-9a-f]{4}-/.test(id) ? id.slice(0, 8) : id;
  return `### ${date} (${literal(short)})${title && title !== id ? ` ${shownTitle(title)}` : ""}`;
}

export function decisionHeading(date: string, title: string): string {
  return `## [${date}] ${literal(title)}`;
}

export function sessionLine(source: SourceName, place: Place): string {
  return `**Session:** ${formatKey(source)} ${shownTitle(source.title)}${cite(place)}`;
}

export function findHeading(blocks: readonly Block[], heading: string): number {
  const name = headingOf(heading).toLowerCase();
  return blocks.findIndex(
    ({ text }) => levelOf(text) === levelOf(heading) && headingOf(text).toLowerCase() === name,
  );
}

/** The position of a level 2 heading, which is added in its usual place if the page lacks it. */
export function ensureSection(blocks: Block[], heading: string): number {
  const found = findHeading(blocks, heading);
  if (found >= 0) return found;
  const rank = SECTIONS.indexOf(headingOf(heading).toLowerCase());
  const later = rank < 0 ? ["sessions"] : SECTIONS.slice(rank + 1);
  const next = blocks.findIndex(
    ({ text }) => levelOf(text) === 2 && later.includes(headingOf(text).toLowerCase()),
  );
  const at = next < 0 ? blocks.length : next;
  blocks.splice(at, 0, { text: heading });
  return at;
}

export function appendTo(blocks: Block[], heading: number, ...added: Block[]): void {
  blocks.splice(sectionEnd(blocks, heading), 0, ...added);
}

export function dateOfEntry(heading: string): string | undefined {
  return /^## \[(\d{4}-\d\d-\d\d)\]/.exec(heading)?.[1];
}

/** Orders a decision log. A section without a date stays behind the one that it follows. */
export function newestFirst(blocks: readonly Block[]): Block[] {
  let date = "9999";
  return splitSections(blocks, 2)
    .map((section) => {
      date = dateOfEntry(section[0]?.text ?? "") ?? date;
      return { section, date };
    })
    .sort((a, b) => Number(a.date < b.date) - Number(a.date > b.date))
    .flatMap(({ section }) => section);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** As `a, b and c`. */
export function joinedWithAnd(items: readonly string[]): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}
