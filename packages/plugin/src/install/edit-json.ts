import type { Node } from "jsonc-parser";

// The library's own `modify` reformats the neighbouring members, and its removal takes their comments along.

type Span = Pick<Node, "offset" | "length">;

/** What adding a member changed besides the member itself, so that removing it can put that back. */
export interface Scaffold {
  /** The empty object that was appended to a text without one. */
  root?: string;
  /** The object that holds the member was added too. */
  hasNewParent?: boolean;
  /** The white space in an object that was empty. */
  blank?: string;
}

/**
 * Sets a member, at the top or within one object, of a valid JSON object that may have comments and trailing commas.
 * All other text stays as it is.
 */
export async function setMember(
  text: string,
  path: readonly string[],
  value: unknown,
): Promise<{ text: string; scaffold: Scaffold }> {
  const { root, commas } = await parse(text);
  const eol = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  if (!root) {
    const added = `${/(?:^\uFEFF?|[\r\n])$/.test(text) ? "" : eol}{}${eol}`;
    const result = await setMember(text + added, path, value);
    return { text: result.text, scaffold: { ...result.scaffold, root: added } };
  }
  const step = indentAt(text, root.children?.[0]?.offset ?? 0) || "  ";
  const lines = (json: unknown, indent: string) =>
    JSON.stringify(json, null, "\t")
      .replaceAll("\t", step)
      .replaceAll("\n", eol + indent);

  const present = nodeAt(root, path);
  if (present) {
    const shown = lines(value, indentAt(text, present.offset));
    return { text: splice(text, present.offset, endOf(present), shown), scaffold: {} };
  }
  const name = path.at(-1) ?? "";
  const parent = nodeAt(root, path.slice(0, -1));
  if (!parent) {
    const result = await setMember(text, path.slice(0, -1), { [name]: value });
    return { text: result.text, scaffold: { ...result.scaffold, hasNewParent: true } };
  }

  const close = endOf(parent) - 1;
  const last = parent.children?.at(-1);
  const outer = indentAt(text, parent.offset);
  const indent = last ? indentAt(text, last.offset) : outer + step;
  const member = `${eol}${indent}${JSON.stringify(name)}: ${lines(value, indent)}`;
  const at = endOfTextBefore(text, close);
  if (at === parent.offset + 1)
    return {
      text: splice(text, at, close, member + eol + outer),
      scaffold: { blank: text.slice(at, close) },
    };

  const isOneLine = !/[\r\n]/.test(text.slice(parent.offset, close));
  const shown = isOneLine ? ` ${JSON.stringify(name)}: ${JSON.stringify(value)}` : member;
  // The member goes after any comments, and a comma before them.
  const hasTrailingComma = last && commas.some((comma) => comma >= endOf(last) && comma < close);
  const added = splice(text, at, at, hasTrailingComma ? `${shown},` : shown);
  return {
    text: last && !hasTrailingComma ? splice(added, endOf(last), endOf(last), ",") : added,
    scaffold: {},
  };
}

/** The opposite of {@link setMember}. Whatever has been written beside the member since then stays. */
export async function removeMember(
  text: string,
  path: readonly string[],
  { root: addedRoot, hasNewParent, blank }: Scaffold,
): Promise<string> {
  const { root, commas } = await parse(text);
  const member = root && nodeAt(root, path)?.parent;
  const parent = member?.parent;
  if (!member || !parent) return text;

  const siblings = parent.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const next = siblings[siblings.indexOf(member) + 1];
  const close = endOf(parent) - 1;
  const commaIn = (from: number, to: number) => commas.find((comma) => comma >= from && comma < to);
  const comma =
    commaIn(endOf(member), next?.offset ?? close) ?? (previous && commaIn(endOf(previous), member.offset));
  const spaced = comma === undefined ? text : splice(text, comma, comma + 1, "");
  const shift = comma !== undefined && comma < member.offset ? 1 : 0;
  const [start, end] = [member.offset - shift, endOf(member) - shift];
  // With more on the member's line, the line break before it must stay: it may end a comment.
  const isLastInLine = /^[ \t]*[\r\n]/.test(spaced.slice(end));
  const from = endOfTextBefore(spaced, start);
  const { lineComments } = await parse(spaced);
  const keepsBreak =
    !isLastInLine && lineComments.some((comment) => comment.offset < from && from <= endOf(comment));
  const rest = splice(spaced, keepsBreak ? start : from, end, "");

  const newClose = close - (text.length - rest.length);
  if (endOfTextBefore(rest, newClose) > parent.offset + 1) return rest;
  if (hasNewParent) return removeMember(rest, path.slice(0, -1), { root: addedRoot, blank });
  const emptied = splice(rest, parent.offset + 1, newClose, blank ?? "");
  return addedRoot && emptied.endsWith(addedRoot) ? emptied.slice(0, -addedRoot.length) : emptied;
}

async function parse(text: string) {
  const { parseTree, visit } = await import("jsonc-parser");
  // A space in place of the byte order mark keeps the offsets.
  const json = text.replace(/^\uFEFF/, " ");
  const commas: number[] = [];
  const lineComments: Span[] = [];
  visit(json, {
    onSeparator(separator, offset) {
      if (separator === ",") commas.push(offset);
    },
    onComment(offset, length) {
      if (json.startsWith("//", offset)) lineComments.push({ offset, length });
    },
  });
  return { root: parseTree(json, [], { allowTrailingComma: true }), commas, lineComments };
}

/** Of two members with one name, the clients read the last. */
function nodeAt(root: Node, path: readonly string[]): Node | undefined {
  return path.reduce<Node | undefined>(
    (node, key) => node?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1],
    root,
  );
}

const endOf = ({ offset, length }: Span) => offset + length;
const endOfTextBefore = (text: string, offset: number) => text.slice(0, offset).trimEnd().length;
const splice = (text: string, from: number, to: number, added: string) =>
  text.slice(0, from) + added + text.slice(to);

function startOfLine(text: string, offset: number): number {
  return Math.max(text.lastIndexOf("\n", offset - 1), text.lastIndexOf("\r", offset - 1)) + 1;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(startOfLine(text, offset), offset))?.[0] ?? "";
}
