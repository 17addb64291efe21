import type { ToolMeaning } from "@backtrail/memory";
import { diffLines } from "diff";

/** A change to one file. Each line starts with `+`, `-`, a space, or `@` between two hunks. */
export interface Change {
  path: string;
  lines: string[];
}

type Input = Record<string, unknown>;

/** Beyond this many changed lines, finding the common ones takes longer than a frame. */
const MOST_EDITS = 600;

const firstText = (...values: unknown[]) => values.find((value) => typeof value === "string");
const signed = (sign: string, text: string) =>
  text === ""
    ? []
    : text
        .replace(/\n$/, "")
        .split("\n")
        .map((line) => sign + line);

export const pathIn = (input: Input) =>
  firstText(input.file_path, input.filePath, input.absolute_path, input.notebook_path, input.path);

/** The edits in a tool call's input, whichever client's tool it is. Empty for any other call. */
export function changesOf({
  name,
  input,
  meaning,
}: {
  name: string;
  input: Input;
  meaning?: ToolMeaning;
}): Change[] {
  if (meaning?.type === "patch") return changesOfPatch(meaning.patch);
  if (meaning) return meaning.type === "edit" ? changesOfEdits(meaning.edits) : [];
  const patch = firstText(input.input, input.patch, input.patchText);
  if (patch?.trimStart().startsWith("*** Begin Patch")) return changesOfPatch(patch);
  const path = pathIn(input);
  if (path === undefined) return [];
  const written = firstText(input.file_text, input.new_source, /write|create/i.test(name) && input.content);
  if (written !== undefined) return [{ path, lines: signed("+", written) }];
  const hunks = (Array.isArray(input.edits) ? input.edits : [input]).flatMap((edit: Input | null) => {
    const before = firstText(edit?.old_string, edit?.old_str, edit?.oldString);
    const after = firstText(edit?.new_string, edit?.new_str, edit?.newString) ?? "";
    return before === undefined ? [] : ["@", ...linesBetween(before, after)];
  });
  return hunks.length > 0 ? [{ path, lines: hunks.slice(1) }] : [];
}

function changesOfEdits(edits: Extract<ToolMeaning, { type: "edit" }>["edits"]): Change[] {
  const hunks = new Map<string, string[]>();
  for (const { path, before, after } of edits) {
    if (before === undefined && after === undefined) continue;
    hunks.set(path, [...(hunks.get(path) ?? []), "@", ...linesBetween(before ?? "", after ?? "")]);
  }
  return Array.from(hunks, ([path, lines]) => ({ path, lines: lines.slice(1) }));
}

function linesBetween(before: string, after: string): string[] {
  const pieces = diffLines(before, after, { ignoreNewlineAtEof: true, maxEditLength: MOST_EDITS });
  if (!pieces) return [...signed("-", before), ...signed("+", after)];
  return pieces.flatMap(({ added, removed, value }) => signed(added ? "+" : removed ? "-" : " ", value));
}

function changesOfPatch(patch: string): Change[] {
  const changes: Change[] = [];
  for (const line of patch.trim().split("\n")) {
    const [, action, path] = /^\*\*\* (Add|Update|Delete) File: (.+)/.exec(line) ?? [];
    if (path) changes.push({ path, lines: action === "Delete" ? ["@The file is deleted"] : [] });
    else if (line.startsWith("*** Move to: ")) changes.at(-1)?.lines.push(`@${line.slice(4)}`);
    else if (line.startsWith("@@")) changes.at(-1)?.lines.push(`@${line.slice(2).trim()}`);
    else if (!line.startsWith("*** ")) changes.at(-1)?.lines.push(line || " ");
  }
  return changes.map(({ path, lines }) => ({ path, lines: lines[0] === "@" ? lines.slice(1) : lines }));
}
