import type { Part } from "@backtrail/schema";
import { hash } from "@backtrail/schema";
import { arrayOf, objectOf, stringOf } from "../parsing/fields.js";
import {
  errorReply,
  mediaOf,
  prompts,
  spoken,
  toolCall,
  toolResult,
  valuesText,
  wellFormed,
} from "../parsing/parts.js";
import { interruption } from "../parsing/responses.js";
import { contentText, joinLines, tagContent, withoutSpans } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { withResponses } from "./responses.js";

const REFERENCED_FILES = "--- Content from referenced files ---";
/** What the client sends as the user when a reply came back empty, or a sub-agent stopped short. */
const NUDGE =
  /^\s*System: Please continue\.\s*$|^You have [^.]+\. You have one final chance to complete the task /;
/** What the client answers, as the model, to the summary of a compaction. */
const ACKNOWLEDGEMENT = "Got it. Thanks for the additional context!";
const UNTRUSTED = /<untrusted_context(?: source="[\w-]*")?>\n|\n<\/untrusted_context>/g;
/** What the shell tool writes after a command's output. */
const SHELL_NOTE = /^(?:Error: \(none\)|(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*)$/;

/** A record is a message, or may carry a list of them. */
export function messagesOf(record: TranscriptRecord): TranscriptRecord[] {
  if (record.type !== undefined) return [record];
  return arrayOf(record.messages ?? objectOf(record.$set).messages).map(objectOf);
}

/** Every part of one line of a Gemini CLI chat. */
export function decodeGemini(record: TranscriptRecord): Part[] {
  return messagesOf(record).flatMap((message) => wellFormed(partsOf(message)));
}

function blocksOf(message: TranscriptRecord): unknown[] {
  return [message.content ?? message.parts].flat();
}

function isThought(block: unknown): boolean {
  return objectOf(block).thought === true;
}

/** A message's text as the model was sent it. */
export function textOf(message: TranscriptRecord): string {
  return contentText(blocksOf(message).filter((block) => !isThought(block)));
}

function partsOf(message: TranscriptRecord): Part[] {
  const blocks = blocksOf(message);
  const text = textOf(message);
  switch (message.type) {
    case "user":
      return userParts(
        withoutHooks(text),
        withoutHooks(contentText([message.displayContent].flat())),
        blocks,
      );
    case "model":
    case "gemini": {
      const thoughts = arrayOf(message.thoughts).map(
        (each) => stringOf(each) ?? contentText([objectOf(each).subject, objectOf(each).description]),
      );
      return [
        ...spoken("thinking", joinLines(thoughts) || contentText(blocks.filter(isThought))),
        ...spoken("reply", text === ACKNOWLEDGEMENT ? "" : text),
        ...arrayOf(message.toolCalls).flatMap((call) => callParts(objectOf(call))),
      ];
    }
    case "error":
      return errorReply(text);
    case "info":
    case "warning":
      if (text === "Request cancelled.") return [interruption()];
      return text ? [{ type: "notification", text }] : [];
    default:
      return [];
  }
}

/** Hooks add their output to a prompt or a tool's result, before it or after it. */
function withoutHooks(text: string): string {
  const kept = withoutSpans(text, "<hook_context>", "</hook_context>");
  return kept === text ? text : kept.trim();
}

/** @param shown - What was typed, where the client expanded it. */
function userParts(text: string, shown: string, blocks: unknown[]): Part[] {
  if (NUDGE.test(text)) return [];
  const snapshot = /^\s*<(?:scratchpad|state_snapshot)>/.test(text) && tagContent(text, "state_snapshot");
  if (snapshot) return [{ type: "summary", text: snapshot.trim(), form: "compaction" }];
  if (shown.startsWith("/"))
    return [{ type: "prompt", text: shown.trim(), author: "human", form: "command" }];
  const own = text.trimStart().startsWith("<session_context>")
    ? withoutSpans(text, "<session_context>", "</session_context>")
    : text;
  const [typed = "", ...referenced] = own.split(REFERENCED_FILES);
  const [, ...files] = referenced.join(REFERENCED_FILES).split(/^Content from @(.+):$/m);
  const attachments = files.flatMap((path, at): Part[] => {
    const content = (files[at + 1] ?? "").replace("--- End of content ---", "").trim();
    return at % 2 === 0 ? [{ type: "attachment", path, text: content }] : [];
  });
  const media = blocks.flatMap((block) => mediaOf(objectOf(objectOf(block).inlineData).mimeType));
  return [...prompts(shown || (files.length > 0 ? typed : own), "human", media), ...attachments];
}

function callParts({ id, name, args, status, result, resultDisplay }: TranscriptRecord): Part[] {
  const call = toolCall(id ?? `call-${hash(0, valuesText([name, args])).toString(36)}`, name, args);
  if (status !== "success" && status !== "error" && status !== "cancelled") return [call];
  const responses = [result].flat().map((block) => {
    const { response } = objectOf(objectOf(block).functionResponse);
    return response === undefined ? contentText([block]) : valuesText(response);
  });
  const text = withoutHooks(joinLines(responses).replace(UNTRUSTED, "")) || (stringOf(resultDisplay) ?? "");
  if (name !== "run_shell_command")
    return [call, ...withResponses(call, toolResult(call.callId, text, status !== "success"))];

  const lines = text.replace(/^(?:Command: [\s\S]*?\nDirectory: .*\n)?(?:Output|Stdout): /, "").split("\n");
  const notes = lines.splice(lines.findLastIndex((line) => !SHELL_NOTE.test(line)) + 1).join("\n");
  const code = /^Exit Code: (-?\d{1,10})$/m.exec(notes)?.[1];
  // Newer clients give a code only on failure.
  const hasEnded = status === "success" && !/^(?:Signal|Background PIDs): (?!\(none\)|0$)/m.test(notes);
  const exitCode = code === undefined ? (hasEnded && notes !== "" ? 0 : undefined) : Number(code);
  return [call, toolResult(call.callId, lines.join("\n"), status !== "success", exitCode)];
}
