import { decodeSegment, encodeSegment } from "./segment.js";

/** The address of a wiki page, or of a line in one. */
export interface WikiRef {
  /** Its path in the wiki, such as `topics/redis.md`. */
  page: string;
  /** Counted from 1. */
  line: number | null;
}

/**
 * Writes the ref of a wiki page.
 *
 * @example
 * formatWikiRef({ page: "topics/redis.md", line: 7 }); // "backtrail://wiki/topics/redis.md#L7"
 */
export function formatWikiRef({ page, line }: WikiRef): string {
  return `backtrail://wiki/${page.split("/").map(encodeSegment).join("/")}${line === null ? "" : `#L${line}`}`;
}

/** Reads what {@link formatWikiRef} writes. Null for anything else. */
export function parseWikiRef(text: string): WikiRef | null {
  const [, path, line] = /^backtrail:\/\/wiki\/([^#]+\.md)(?:#L(\d{1,9}))?$/i.exec(text.trim()) ?? [];
  const page = decodeSegment(path);
  return page === null ? null : { page, line: line ? Number(line) : null };
}
