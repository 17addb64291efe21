import { formatRef } from "@backtrail/schema";
import { providerName } from "../kit/format";
import { plainProse } from "../search/snippet";
import { refTo } from "../transcript/reading";

const SOURCE_KEY = /\[(\d{4}-\d\d-\d\d) ([a-z][\w-]*):([^\]\n]+)\]/g;
/** These kinds of source are files, which the Explorer does not serve. */
const DOCUMENTS = ["arbitrary-md", "session-docs"];

/** A page in which each session or event of a `> Source:` line is a link. */
export function withSourceLinks(markdown: string): string {
  return markdown.replace(/^> Source: .*/gm, (line) =>
    line.replace(SOURCE_KEY, (_, date: string, kind: string, id: string) => {
      if (DOCUMENTS.includes(kind)) return `${date}, ${id}`;
      return kind === "event"
        ? `[${date}, logged event](${formatRef({ type: "event", eventId: id })})`
        : `[${date}, ${providerName(kind)} session ${id.slice(0, 13)}](${refTo(id, {})})`;
    }),
  );
}

/** The words that a citation in this line of a page, counted from 1, stands for. */
export function claimAt(lines: readonly string[], line: number): string {
  const own = lines[line - 1] ?? "";
  // A decision is cited at the end of its entry.
  const claim = own.startsWith("**Session:**")
    ? lines.slice(0, line).findLast((each) => /^(?:#|\*\*Decision:\*\*)/.test(each))
    : own;
  return plainProse((claim ?? own).replace(/^\*\*\w+:\*\*|\(\[[^\]]*\]\(backtrail:.*/g, "")).trim();
}
