import { cut } from "@backtrail/ranking";
import type { FileStep } from "../turn/steps.js";

const MOST_LINES = 4;
const LINE_LENGTH = 160;
/** A new file's later lines tell no more than its first ones. */
const MOST_CHARACTERS = 20_000;

/** The most telling lines that a tool call added to one file and took out of it. */
export function editedLines(
  input: Record<string, unknown>,
  path: string,
  most = MOST_LINES,
): Pick<FileStep, "added" | "removed"> {
  const patch = [input.input, input.patch, input.command, input.cmd]
    .flat()
    .find((each): each is string => typeof each === "string" && each.includes("*** Begin Patch"));
  const [before, after] = patch ? patchedLines(patch, path) : replacedLines(input);
  const [added, removed] = [telling(after, before, most), telling(before, after, most)];
  return { ...(added.length > 0 && { added }), ...(removed.length > 0 && { removed }) };
}

function replacedLines(input: Record<string, unknown>): [before: string[], after: string[]] {
  const edits: (Record<string, unknown> | null)[] = Array.isArray(input.edits) ? input.edits : [input];
  const lines = (...names: string[]) =>
    edits.flatMap((edit) => {
      const text = names.map((name) => edit?.[name]).find((value) => typeof value === "string");
      return typeof text === "string" ? text.slice(0, MOST_CHARACTERS).split("\n") : [];
    });
  return [
    lines("old_string", "old_str"),
    lines("new_string", "new_str", "content", "file_text", "new_source"),
  ];
}

function patchedLines(patch: string, path: string): [before: string[], after: string[]] {
  const section = patch.split(/^\*\*\* (?:Add|Update|Delete) File: /m).find((each) => {
    const name = each.slice(0, each.indexOf("\n")).trim().replace(/^\.\//, "");
    return name !== "" && (path === name || path.endsWith(`/${name}`));
  });
  const lines = section?.slice(0, MOST_CHARACTERS).split("\n") ?? [];
  const marked = (sign: string) => lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []));
  return [marked("-"), marked("+")];
}

/** The longest lines that the other side lacks, in their order. A long line is the least likely to recur. */
function telling(lines: readonly string[], others: readonly string[], most: number): string[] {
  const known = new Set(others.map(comparableLine));
  const fresh = [...new Set(lines.map(comparableLine))].filter((line) => line !== "" && !known.has(line));
  const longest = new Set(fresh.toSorted((a, b) => b.length - a.length).slice(0, most));
  return fresh.filter((line) => longest.has(line));
}

/** A line as edits and commits are compared by: trimmed and cut. Empty if it has no letter or digit. */
export function comparableLine(line: string): string {
  const text = cut(line.trim(), LINE_LENGTH);
  return /[\p{L}\p{N}]/u.test(text) ? text : "";
}
