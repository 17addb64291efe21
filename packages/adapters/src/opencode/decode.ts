import { questionsIn } from "@backtrail/activity";
import type { Part } from "@backtrail/schema";
import { arrayOf, numberOf, objectOf, stringOf } from "../parsing/fields.js";
import {
  errorReply,
  mediaOf,
  prompts,
  shellPrompt,
  spoken,
  toolCall,
  toolResult,
  wellFormed,
} from "../parsing/parts.js";
import { answers, interruption, rejection } from "../parsing/responses.js";
import { contentText, joinLines } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";

const REJECTED = "The user rejected permission to use this specific tool call";
/** What the client puts before a sub-agent's task. */
const TASK_LEAD = /^You are a subagent spawned by another session\.\n/;
const REPORT = /^<subagent sessionID="[^\n]*>\n(.*)\n<\/subagent>$/s;

/** A message's parts: rows or files of their own in 1.x, and inline in 2.x. */
export function piecesOf(record: TranscriptRecord): TranscriptRecord[] {
  return [...arrayOf(record.parts), ...arrayOf(objectOf(record.data).content)].map(objectOf);
}

/** Every part of one OpenCode message. */
export function decodeOpenCode(record: TranscriptRecord): Part[] {
  return record.type === "message" ? wellFormed(partsOf(record, objectOf(record.data))) : [];
}

function partsOf(record: TranscriptRecord, data: TranscriptRecord): Part[] {
  const pieces = piecesOf(record);
  const written = pieces.filter(({ type, synthetic }) => type === "text" && synthetic !== true);
  switch (data.role ?? data.type) {
    case "user": {
      const files = [...pieces.filter(({ type }) => type === "file"), ...arrayOf(data.files).map(objectOf)];
      const tasks = pieces.flatMap(({ type, prompt }) => (type === "subtask" ? [prompt] : []));
      const text = contentText([data.text, ...written, ...tasks]).replace(TASK_LEAD, "");
      return [
        ...prompts(
          text,
          record.child === true ? "agent" : "human",
          files.flatMap(({ mime }) => mediaOf(mime)),
        ),
        ...files.flatMap(({ source, filename, name }): Part[] => {
          const path = stringOf(objectOf(source).path ?? filename ?? name);
          return path ? [{ type: "attachment", text: "", path }] : [];
        }),
      ];
    }
    case "assistant":
      if (data.summary === true) return compaction(contentText(written));
      return [
        ...pieces.flatMap((piece) => {
          if (piece.type === "tool") return callParts(piece);
          if (piece.type === "reasoning") return spoken("thinking", piece.text);
          return written.includes(piece) ? spoken("reply", piece.text) : [];
        }),
        ...failure(data.error),
      ];
    case "idle":
      return data.outcome === "interrupted" ? [interruption()] : failure(data.error);
    case "synthetic": {
      // A sub-agent that ran in the background reports back in this way.
      const text = REPORT.exec(stringOf(data.text) ?? "")?.[1];
      return text ? [{ type: "notification", text }] : [];
    }
    case "compaction":
      return compaction(contentText([data.summary ?? data.text]));
    case "shell":
      return [
        shellPrompt(stringOf(data.command) ?? ""),
        {
          type: "commandOutput",
          text: stringOf(objectOf(data.output).output ?? data.output) ?? "",
          form: "shell",
        },
      ];
    default:
      return [];
  }
}

function compaction(text: string): Part[] {
  return text ? [{ type: "summary", text, form: "compaction" }] : [];
}

function failure(error: unknown): Part[] {
  const { name, type } = objectOf(error);
  return name === "MessageAbortedError" || type === "aborted"
    ? [interruption()]
    : errorReply(messageOf(error));
}

/** A tool's output without what the client adds for the model. */
function unframed(tool: string, text: string): string {
  if (tool === "read") return text.replace(/^\d+[|:] /gm, "");
  if (tool === "shell") return text.replace(/(?:^|\n)Exited with code -?\d+$/, "");
  return tool === "subagent" ? text.replace(REPORT, "$1") : text;
}

function messageOf(error: unknown): string | undefined {
  const { data, message, name } = objectOf(error);
  return stringOf(error) ?? stringOf(objectOf(data).message ?? message ?? name);
}

function callParts(piece: TranscriptRecord): Part[] {
  const { status, input, output, content, error, metadata, structured } = objectOf(piece.state);
  const call = toolCall(piece.callID ?? piece.id, piece.tool ?? piece.name, input);
  if (status !== "completed" && status !== "error") return [call];
  const text = joinLines([stringOf(output) ?? contentText(content), messageOf(error)]);
  const exitCode = numberOf(objectOf(metadata).exit ?? objectOf(structured).exit);
  const result = toolResult(call.callId, unframed(call.name, text), status === "error", exitCode);
  if (status === "error" && text.includes(REJECTED))
    return [call, ...rejection(result, /with the following feedback:/)];
  if (call.name !== "question") return [call, result];
  const given = arrayOf(objectOf(metadata).answers ?? objectOf(structured).answers);
  const answerTo = (at: number) => arrayOf(given[at]).filter(stringOf).join(", ");
  return [
    call,
    ...answers(
      result,
      questionsIn(call.input).map((question, at) => [question, answerTo(at)]),
    ),
  ];
}
