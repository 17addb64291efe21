import { posix } from "node:path";
import { unescape as decoded } from "node:querystring";
import { safeTarget } from "./markdown/write.js";
import { type Page, pageTitle, pageType, pathFor, targetOf } from "./pages/names.js";
import type { Draft } from "./storage/draft.js";

/** The start of a link's target, up to its anchor or title. */
const TARGET = /(?<=\]\()[^\s()#]+/g;

/** The new path of each page whose file name keeps text that is to be masked. */
export function maskedPaths(draft: Draft, redact: (text: string) => string): Map<string, string> {
  const moves = new Map<string, string>();
  const taken = new Set(draft.pages().map(({ page }) => page.toLowerCase()));
  for (const each of draft.pages()) {
    const stem = maskedPath(each, redact)?.replace(/\.md$/, "");
    if (!stem) continue;
    let path = `${stem}.md`;
    for (let number = 2; taken.has(path.toLowerCase()); number++) path = `${stem}-${number}.md`;
    taken.add(path.toLowerCase());
    moves.set(each.page, path);
  }
  return moves;
}

function maskedPath({ page, markdown }: Page, redact: (text: string) => string): string | undefined {
  const type = pageType(page);
  if (type === "index" || type === "decisions") return undefined;
  const title = pageTitle({ page, markdown });
  // A file name has lost the title's punctuation, without which the rules may not know the secret.
  if (
    type !== "other" &&
    redact(title) !== title &&
    /[\p{L}\p{N}]/u.test(title) &&
    pathFor(type, title) === page
  ) {
    const path = pathFor(type, redact(title));
    // A long title is cut, perhaps before the secret.
    return path === page ? undefined : path;
  }
  const name = posix.basename(page, ".md");
  if (redact(name) === name) return undefined;
  return posix.join(posix.dirname(page), posix.basename(pathFor("topic", redact(name))));
}

/** A block of `page`, with its links leading to where the pages have moved. */
export function withMovedLinks(page: string, text: string, moves: ReadonlyMap<string, string>): string {
  return text.replace(TARGET, (target) => {
    const path = moves.get(posix.join(posix.dirname(page), decoded(target)));
    return path ? safeTarget(targetOf(page, path)) : target;
  });
}
