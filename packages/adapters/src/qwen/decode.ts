import type { Part } from "@backtrail/schema";
import { arrayOf, isObject, objectOf, stringOf } from "../parsing/fields.js";
import {
  commandPrompt,
  errorReply,
  mediaOf,
  prompts,
  spoken,
  toolCall,
  wellFormed,
} from "../parsing/parts.js";
import { withPlan } from "../parsing/plans.js";
import { contentText, joinLines, tagContent, unescapeXml, withoutSpans } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { meanings, resultParts } from "./tools.js";

/** A block that a hook added to a prompt. */
const HOOK_CONTEXT = /^\s*<(qwen:user-prompt-submit-context)>.*<\/\1>\s*$/s;
const FILES_START = "\n--- Content from referenced files ---";
const FILES_END = "\n--- End of content ---";
const FILE_NAME = /^\nContent from @?(.+):\n$/;
/** What a background task's notification says, without its ids and paths. */
const REPORT = /<(summary|result|output-tail)(?: truncated="\w+")?>([^<]*)<\/\1>/g;
/** Follows the summary of a compaction, which a model may have written without its tags. */
const AFTER_SUMMARY = "\n\nResume the prior task using the summary above.";
/** In the id of a request of the main conversation, between the session and a counter. */
const MAIN_REQUEST = "########";

/** Every part of one line of a Qwen Code chat. */
export function decodeQwen(record: TranscriptRecord): Part[] {
  return wellFormed(partsOf(record, arrayOf(objectOf(record.message).parts).map(objectOf)));
}

function partsOf(record: TranscriptRecord, blocks: TranscriptRecord[]): Part[] {
  switch (record.type) {
    case "user":
      return userParts(record, blocks);
    case "assistant":
      return blocks.flatMap(({ text, thought, functionCall: call }) =>
        isObject(call)
          ? withPlan(toolCall(call.id, call.name, call.args, meanings))
          : spoken(thought === true ? "thinking" : "reply", text),
      );
    case "tool_result":
      return blocks.flatMap(({ functionResponse: response }) =>
        isObject(response) ? resultParts(response, objectOf(record.toolCallResult)) : [],
      );
    case "system":
      return systemParts(record.subtype, objectOf(record.systemPayload));
    default:
      return [];
  }
}

function userParts(record: TranscriptRecord, all: TranscriptRecord[]): Part[] {
  const blocks = all.flatMap(withoutContext);
  const start = blocks.findIndex(({ text }) => text === FILES_START);
  const sent = contentText(start < 0 ? blocks : blocks.slice(0, start));
  if (record.subtype === "notification" || record.externalInputKind === "notification")
    return notification(sent);
  if (record.subtype === "cron") return [{ type: "agentMessage", text: sent, sender: "schedule" }];
  // Such as the client's own reminders of a goal.
  if ((record.provenance ?? "real_user") !== "real_user") return [];

  const typed = stringOf(objectOf(record.systemPayload).displayText) ?? sent;
  const media = blocks.flatMap(({ inlineData }) => mediaOf(objectOf(inlineData).mimeType));
  const form = formOf(record.subtype, typed.startsWith("/") && typed !== sent);
  return [
    ...prompts(typed, record.isSidechain === true ? "agent" : "human", media).map((part) => ({
      ...part,
      ...form,
    })),
    ...attachments(start < 0 ? [] : blocks.slice(start + 1)),
  ];
}

/** The client's reminders can share a block with what was typed. One that starts later in a block is quoted. */
function withoutContext(block: TranscriptRecord): TranscriptRecord[] {
  const text = stringOf(block.text) ?? "";
  if (HOOK_CONTEXT.test(text)) return [];
  if (!text.trimStart().startsWith("<system-reminder>")) return [block];
  return [{ text: withoutSpans(text, "<system-reminder>", "</system-reminder>").trim() }];
}

function formOf(subtype: unknown, isExpanded: boolean): object {
  if (subtype === "mid_turn_user_message") return { form: "queued" };
  if (subtype === "realtime_message") return { form: "spoken" };
  return isExpanded ? { form: "command" } : {};
}

/** Each file named with `@` is a block with its path, and then blocks with its content. */
function attachments(blocks: TranscriptRecord[]): Part[] {
  const files: Part[] = [];
  for (const block of blocks) {
    const text = stringOf(block.text) ?? "";
    const path = FILE_NAME.exec(text)?.[1];
    const file = files.at(-1);
    if (path) files.push({ type: "attachment", path, text: "" });
    else if (file && text !== FILES_END) file.text = joinLines([file.text, text.trim()]);
  }
  return files;
}

function notification(text: string): Part[] {
  const report = unescapeXml(joinLines(Array.from(text.matchAll(REPORT), ([, , content]) => content)));
  const [callId, taskId] = [tagContent(text, "tool-use-id"), tagContent(text, "task-id")];
  return [
    { type: "notification", text: report || text, ...(callId && { callId }), ...(taskId && { taskId }) },
  ];
}

function systemParts(subtype: unknown, payload: TranscriptRecord): Part[] {
  if (subtype === "chat_compression") return compaction(arrayOf(payload.compressedHistory));
  if (subtype === "ui_telemetry") {
    const { error_message: error, prompt_id: request, "event.name": name } = objectOf(payload.uiEvent);
    return name === "qwen-code.api_error" && stringOf(request)?.includes(MAIN_REQUEST)
      ? errorReply(error)
      : [];
  }
  if (subtype !== "slash_command") return [];
  const isTyped = payload.phase === "invocation";
  const text = isTyped ? stringOf(payload.rawCommand) : contentText(payload.outputHistoryItems);
  if (!text) return [];
  return [isTyped ? commandPrompt(text) : { type: "commandOutput", text, form: "command" }];
}

/** The rest of the new history repeats messages and files. */
function compaction(history: readonly unknown[]): Part[] {
  for (const message of history) {
    const sent = contentText(objectOf(message).parts);
    const end = sent.indexOf(AFTER_SUMMARY);
    const text = (tagContent(sent, "state_snapshot") ?? sent.slice(0, Math.max(end, 0))).trim();
    if (text) return [{ type: "summary", text, form: "compaction" }];
  }
  return [];
}
