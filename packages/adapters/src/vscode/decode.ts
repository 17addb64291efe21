import { answeredWith, questionsIn } from "@backtrail/activity";
import type { Part } from "@backtrail/schema";
import { arrayOf, numberOf, objectOf, stringOf } from "../parsing/fields.js";
import {
  errorReply,
  type PartOf,
  prompts,
  spoken,
  toolCall,
  toolResult,
  wellFormed,
} from "../parsing/parts.js";
import { interruption } from "../parsing/responses.js";
import type { TranscriptRecord } from "../stream.js";
import { isEditTool, vscodeMeanings } from "./tools.js";

// A result has no flag for failure, so the client's own wording tells.
const REFUSED = /^The user (?:cancelled|chose to skip) the tool call/;
const FAILED = /^ERROR(?::| while calling tool)/;
const EDIT_FAILED = /^(?:String replacement failed|Applying patch failed)/m;
const EDITED = /^The following files were successfully edited:|^The edit to .* was applied successfully/m;
const EXITED = /(?:^|\n)Command exited with code (-?\d{1,10})\s*$/;

/** Every part of one line that lines.ts makes of a chat. */
export function decodeVsCode(record: TranscriptRecord): Part[] {
  return wellFormed(partsOf(record, stringOf(record.text) ?? ""));
}

function partsOf(record: TranscriptRecord, text: string): Part[] {
  switch (record.type) {
    case "request":
      return requestParts(record, text);
    case "task":
      return prompts(text, "agent");
    case "notification":
      return text ? [{ type: "notification", text }] : [];
    case "text":
      return spoken("reply", text);
    case "thinking":
      return spoken("thinking", text);
    case "summary":
      return text ? [{ type: "summary", text, form: "compaction" }] : [];
    case "answer":
      return questionsIn(record).flatMap((asked) =>
        text
          ? { type: "prompt", text, author: "human", form: "answer", question: answeredWith(asked, text) }
          : [],
      );
    case "call":
      return callParts(record);
    case "end":
      return record.isCancelled === true ? [interruption()] : errorReply(record.error);
    default:
      return [];
  }
}

function requestParts({ attachments, isCommand }: TranscriptRecord, text: string): Part[] {
  const attached = arrayOf(attachments).map(objectOf);
  const images = attached.flatMap(({ kind }) => (kind === "image" ? kind : []));
  const files = attached.flatMap(({ kind, path, text: content }): Part[] =>
    kind !== "image" && typeof path === "string"
      ? [{ type: "attachment", path, text: stringOf(content) ?? "" }]
      : [],
  );
  const asked = prompts(text, "human", images);
  return [
    ...(isCommand === true ? asked.map((part) => ({ ...part, form: "command" }) as Part) : asked),
    ...files,
  ];
}

function callParts(record: TranscriptRecord): Part[] {
  const call = toolCall(record.callId ?? record.id, record.name, record.input, vscodeMeanings);
  const output = stringOf(record.output) ?? "";
  if (record.isRejected === true || REFUSED.test(output))
    return [call, { ...toolResult(call.callId, output, true), isRejected: true }];
  const failed = record.isError === true || FAILED.test(output);
  if (isEditTool(call.name)) return editParts(call, record.output, failed);

  const isCommand = call.meaning?.type === "shell";
  const stated = isCommand ? EXITED.exec(output)?.[1] : undefined;
  const exitCode = numberOf(record.exitCode) ?? (stated === undefined ? undefined : Number(stated));
  const result = toolResult(call.callId, isCommand ? output.replace(EXITED, "") : output, failed, exitCode);
  // A terminal without shell integration reports no exit code.
  const isKnown = failed || exitCode !== undefined || (!isCommand && record.output !== undefined);
  return [call, isKnown ? result : { ...result, isOutcomeUnknown: true }];
}

/** One call can change some files and fail on others. Its result then lists those that it changed. */
function editParts(call: PartOf<"toolCall">, recorded: unknown, failed: boolean): Part[] {
  if (typeof recorded !== "string" && !failed) return [call];
  const output = stringOf(recorded) ?? "";
  const hasFailures = EDIT_FAILED.test(output);
  const result = toolResult(call.callId, output, failed || (hasFailures && !EDITED.test(output)));
  if (result.isError || !hasFailures || call.meaning?.type !== "edit") return [call, result];
  const lines = output.split("\n");
  const edits = call.meaning.edits.filter(
    ({ path }) => lines.includes(path) || output.includes(`The edit to ${path} was`),
  );
  return [{ ...call, meaning: { type: "edit", edits } }, result];
}
