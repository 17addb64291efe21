import { keysIn } from "./citations.js";
import { counted } from "./layout.js";
import type { Built } from "./merge.js";
import { DECISIONS, INDEX, linkTo, type Page, type PageType, pageTitle, pageType } from "./names.js";

const GROUPS: [PageType, string][] = [
  ["topic", "Topics"],
  ["entity", "Entities"],
  ["other", "Other pages"],
];

/** Lists every page, whoever wrote it. */
export function indexPage(pages: readonly Page[]): Built[] {
  const built = [{ key: "title", text: "# Wiki" }];
  const log = pages.find(({ page }) => page === DECISIONS);
  if (log) {
    const dates = log.markdown.match(/(?<=^## \[)\d{4}-\d\d-\d\d/gm) ?? [];
    const latest = dates.length > 0 ? `, the latest on ${dates.sort().at(-1)}` : "";
    const text = `${linkTo(INDEX, DECISIONS, "Decision log")}: ${counted(dates.length, "decision")}${latest}.`;
    built.push({ key: DECISIONS, text });
  }
  for (const [type, heading] of GROUPS) {
    const members = pages.filter(({ page }) => pageType(page) === type);
    if (members.length > 0) built.push({ key: heading, text: `## ${heading}` });
    for (const each of members)
      built.push({ key: each.page, text: `- ${linkTo(INDEX, each.page, pageTitle(each))}${extentOf(each)}` });
  }
  return built;
}

function extentOf({ markdown }: Page): string {
  const dates = (markdown.match(/^> Source: .*/gm) ?? []).flatMap(keysIn).map(({ date }) => date);
  return dates.length > 0 ? `: ${counted(dates.length, "source")}, the latest on ${dates.sort().at(-1)}` : "";
}
