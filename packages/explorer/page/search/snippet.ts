import type { Hit } from "@backtrail/memory";

/** Code between backticks or fences. A snippet may end inside it. */
const CODE = /(```.*?(?:```|$)|`[^`]+`)/;
const FENCE = /^```(?:[a-z][\w+#-]* )?|```$|^`|`$/g;
const HEADING = /(?<=^|\s|^\.\.\.)#{2,6} |(?<=^|^\.\.\.)# /g;
/** The stars of a glob or a power have a slash, a digit or a space on both sides. */
const BOLD = /(?<![\w/*])\*\*(?=[^\s/*])|(?<=[^\s/*])\*\*(?![\w/*])/g;
const LINK = /!?\[([^\][]+)\]\([^()\s]+\)/g;
/** Stands in for code while the text around it is cleaned. Snippets hold no control characters. */
const HELD = "\0";

/** A snippet without the marks of Markdown. What went to a tool or came from one stays as it was, and so does code. */
export function plainSnippet({ kind, snippet }: Pick<Hit, "kind" | "snippet">): string {
  return kind.startsWith("tool") ? snippet : plainProse(snippet);
}

/** What somebody wrote, on one line and without the marks of Markdown. */
export function plainProse(text: string): string {
  const pieces = text.replaceAll("\n", " ").split(CODE);
  const code = pieces.filter((_, at) => at % 2 === 1).map((piece) => piece.replace(FENCE, ""));
  return pieces
    .filter((_, at) => at % 2 === 0)
    .join(HELD)
    .replace(HEADING, "")
    .replace(BOLD, "")
    .replace(LINK, "$1")
    .replaceAll(HELD, () => code.shift() ?? "");
}
