import { cut } from "@backtrail/ranking";
import type { FileStep } from "../turn/steps.js";
import { meaningOf, type NamedCall } from "./meaning.js";

const MOST_LINES = 4;
const LINE_LENGTH = 160;
/** A new file's later lines tell no more than its first ones. */
const MOST_CHARACTERS = 20_000;

/** The most telling lines that a tool call added to one file and took out of it. */
export function editedLines(
  call: NamedCall,
  path: string,
  most = MOST_LINES,
): Pick<FileStep, "added" | "removed"> {
  const [before, after] = changedLines(call, path);
  const [added, removed] = [telling(after, before, most), telling(before, after, most)];
  return { ...(added.length > 0 && { added }), ...(removed.length > 0 && { removed }) };
}

function changedLines(call: NamedCall, path: string): [before: string[], after: string[]] {
  const meaning = meaningOf(call);
  if (meaning?.type === "patch") return patchedLines(meaning.patch, path);
  // A patch can be handed to a command.
  if (meaning?.type === "shell" && meaning.command.includes("*** Begin Patch"))
    return patchedLines(meaning.command, path);
  if (meaning?.type !== "edit") return [[], []];
  const isOfOneFile = meaning.edits.every((edit) => edit.path === meaning.edits[0]?.path);
  const edits = meaning.edits.filter((edit) => isOfOneFile || names(edit.path, path));
  const lines = (side: "before" | "after") =>
    edits.flatMap((edit) => edit[side]?.slice(0, MOST_CHARACTERS).split("\n") ?? []);
  return [lines("before"), lines("after")];
}

/** Whether a path as a call gave it, which may be relative, is that of this file. */
function names(given: string, path: string): boolean {
  const name = given.trim().replace(/^\.\//, "");
  return name !== "" && (path === given || path === name || path.endsWith(`/${name}`));
}

function patchedLines(patch: string, path: string): [before: string[], after: string[]] {
  const section = patch
    .split(/^\*\*\* (?:Add|Update|Delete) File: /m)
    .find((each) => names(each.slice(0, each.indexOf("\n")), path));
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
