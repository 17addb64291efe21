import { formatRef, parseRef } from "@backtrail/schema";
import type { WikiPage } from "./schemas.js";

/** Without its anchor, which only a stored ref needs. */
export function readableRef(text: string): string {
  const ref = parseRef(text);
  return ref?.type === "session" && ref.location ? formatRef({ ...ref, anchor: null }) : text;
}

export function shortenedPage({ markdown }: Pick<WikiPage, "markdown">): string {
  return markdown.trimEnd().replace(/(?<=\]\()backtrail:\/\/[^\s)]+/g, readableRef);
}
