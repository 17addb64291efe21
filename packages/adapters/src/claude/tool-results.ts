import type { Part } from "@backtrail/schema";
import { numberOf, objectOf, stringOf } from "../parsing/fields.js";
import { type PartOf, toolResult } from "../parsing/parts.js";
import { contentText, joinLines, tagContent, withoutGutter } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { withResponses } from "./responses.js";
import { withoutReminders } from "./user-text.js";

const GUTTER = /^ *(\d+)[\t→]/;
const REPORT_LEAD = "The report follows:\n";

/** Reads a `tool_result` block, helped by the record's `toolUseResult`, which sub-agents often lack. */
export function resultParts(block: TranscriptRecord, detail: TranscriptRecord): Part[] {
  return withResponses(resultOf(block, detail), detail);
}

function resultOf(block: TranscriptRecord, detail: TranscriptRecord): PartOf<"toolResult"> {
  const id = block.tool_use_id;
  if (block.is_error === true) return failure(id, withoutReminders(contentText(block.content)));
  const file = stringOf(objectOf(detail.file).content);
  if (file !== undefined) return toolResult(id, file, false);
  if (detail.status === "completed" && Array.isArray(detail.content)) {
    return toolResult(id, withoutReminders(contentText(detail.content)), false);
  }
  const text = withoutReminders(contentText(block.content));
  const exitCode = exitCodeOf(detail);
  if (text.startsWith("<persisted-output>")) return preview(id, text, detail, exitCode);
  return toolResult(id, detail.stdout === undefined ? withoutFraming(text) : text, false, exitCode);
}

function failure(id: unknown, text: string): PartOf<"toolResult"> {
  const exit = /^Exit code (-?\d{1,10})(?:\n|$)/.exec(text);
  if (exit) return toolResult(id, text.slice(exit[0].length), true, Number(exit[1]));
  const message = text.startsWith("<tool_use_error>") ? tagContent(text, "tool_use_error") : undefined;
  return toolResult(id, message ?? text, true);
}

function exitCodeOf(detail: TranscriptRecord): number | undefined {
  if (typeof detail.stdout !== "string") return undefined;
  if ("exitCode" in detail) return numberOf(detail.exitCode);
  // The client explains some non-zero exits, such as grep's "no match", without giving the code.
  const unknown = detail.interrupted || detail.backgroundTaskId || detail.returnCodeInterpretation;
  return unknown ? undefined : 0;
}

function preview(
  id: unknown,
  text: string,
  detail: TranscriptRecord,
  exitCode: number | undefined,
): PartOf<"toolResult"> {
  const path = stringOf(detail.persistedOutputPath) ?? /saved to: (.+)/.exec(text)?.[1];
  const inner = tagContent(text, "persisted-output") ?? text;
  const lead = /\nPreview \([^)\n]*\):\n/.exec(inner);
  const shown = lead ? inner.slice(lead.index + lead[0].length) : inner;
  const kept = joinLines([stringOf(detail.stdout), stringOf(detail.stderr)]);
  const part = toolResult(id, kept.length > shown.length ? kept : shown, false, exitCode);
  // The recorded path is absolute, and wrong once the folder has moved.
  if (path) part.spilledTo = `side/tool-results/${path.trim().split(/[\\/]/).at(-1)}`;
  return part;
}

function withoutFraming(text: string): string {
  if (text.startsWith("The file "))
    return text.includes("`cat -n`") ? text.replace(/^ *\d+[\t→]/gm, "") : text;
  const lead = text.endsWith("</usage>") ? text.indexOf(REPORT_LEAD) : -1;
  if (lead < 0) return withoutGutter(text, GUTTER);
  const end = text.lastIndexOf("\nagentId: ");
  return text.slice(lead + REPORT_LEAD.length, end > lead ? end : undefined).replace(/^ {2}/gm, "");
}
