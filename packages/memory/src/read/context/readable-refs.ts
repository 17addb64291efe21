import { formatRef, parseRef } from "@backtrail/schema";

/** A ref without its anchor, which only a stored ref needs. */
export function readableRef(text: string): string {
  const ref = parseRef(text);
  return ref?.type === "session" && ref.location ? formatRef({ ...ref, anchor: null }) : text;
}

export function shortenedPage({ markdown }: { markdown: string }): string {
  return markdown.trimEnd().replace(/(?<=\]\()backtrail:\/\/[^\s)]+/g, readableRef);
}
