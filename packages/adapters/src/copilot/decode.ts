import type { Part } from "@backtrail/schema";
import { arrayOf, jsonOf, numberOf, objectOf, stringOf } from "../parsing/fields.js";
import {
  errorReply,
  hostedSearch,
  type Media,
  prompts,
  shellPrompt,
  spoken,
  toolCall,
  toolResult,
  valuesText,
  wellFormed,
} from "../parsing/parts.js";
import { withPlan } from "../parsing/plans.js";
import { interruption } from "../parsing/responses.js";
import { contentText, joinLines, tagContent, withoutGutter, withoutSpans } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { withResponses } from "./responses.js";

/** What a hook adds to a result for the model. The tool never printed it. */
const HOOK_GUIDANCE = /\n\nTool "[^"\n]*" succeeded\. Additional guidance from postToolUse hooks:\n[\s\S]*/;
const EXIT_NOTE =
  /^<(?:shellId: \S+ completed|exited|command with id: \S+ exited) with exit code (-?\d{1,10})>\s*$/;

/** Every part of one Copilot CLI event. */
export function decodeCopilot(record: TranscriptRecord): Part[] {
  return wellFormed(partsOf(record, objectOf(record.data)));
}

function partsOf(record: TranscriptRecord, data: TranscriptRecord): Part[] {
  switch (record.type) {
    case "user.message":
      return userParts(record, data);
    case "assistant.message":
      return [
        ...spoken("thinking", data.reasoningText),
        ...arrayOf(objectOf(data.serverTools).items)
          .map(objectOf)
          .flatMap((item) => (item.type === "web_search_call" ? hostedSearch(item.id, item) : [])),
        ...spoken("reply", contentText(data.content)),
      ];
    case "assistant.reasoning":
      return spoken("thinking", data.content);
    case "tool.execution_start":
      return withPlan(toolCall(data.toolCallId, data.toolName, data.arguments));
    case "tool.user_requested":
      return [shellPrompt(stringOf(objectOf(data.arguments).command) ?? valuesText(data.arguments))];
    case "tool.execution_complete": {
      const result = resultPart(data);
      return result.type === "toolResult" ? withResponses(result, data) : [result];
    }
    case "abort":
      return /^user/.test(stringOf(data.reason) ?? "user") ? [interruption()] : [];
    case "session.compaction_complete":
      if (data.success === false) return [];
      return [{ type: "summary", text: stringOf(data.summaryContent) ?? "", form: "compaction" }];
    case "session.handoff": {
      const text = contentText([data.summary, data.context]);
      return text ? [{ type: "summary", text, form: "recap" }] : [];
    }
    case "session.context_cleared": {
      const text = stringOf(data.initialMessage);
      return text ? [{ type: "summary", text, form: "compaction" }] : [];
    }
    case "session.schedule_created": {
      // The agent's own schedule is already in the call that made it.
      const text = data.origin === "model" ? undefined : stringOf(data.displayPrompt ?? data.prompt);
      return text ? [{ type: "prompt", text, author: "human", form: "command" }] : [];
    }
    case "session.error":
      return errorReply(data.message);
    case "system.notification": {
      const text = stringOf(data.content);
      return text
        ? [{ type: "notification", text: tagContent(text, "system_notification")?.trim() ?? text }]
        : [];
    }
    default:
      return [];
  }
}

function withoutReminders(text: string): string {
  return withoutSpans(text, "<system_reminder>", "</system_reminder>");
}

function userParts(record: TranscriptRecord, data: TranscriptRecord): Part[] {
  const source = stringOf(data.source) ?? "user";
  const fromAgent = source.startsWith("agent-");
  if (data.isAutopilotContinuation === true || (source !== "user" && !fromAgent)) return [];
  const text = withoutReminders(contentText(data.content));
  if (stringOf(record.agentId ?? data.parentToolCallId)) return prompts(text, "agent");
  if (fromAgent) return [{ type: "agentMessage", text, sender: source.slice("agent-".length) }];
  const attachments = arrayOf(data.attachments).map(objectOf);
  const media = attachments.flatMap(({ mimeType, path }): Media[] => {
    if (stringOf(mimeType)?.startsWith("image/") || /\.(png|jpe?g|gif|webp)$/i.test(stringOf(path) ?? ""))
      return ["image"];
    return mimeType === "application/pdf" ? ["document"] : [];
  });
  const files = attachments.flatMap((attachment): Part[] => {
    const path = stringOf(attachment.path ?? attachment.filePath);
    return path ? [{ type: "attachment", text: stringOf(attachment.text) ?? "", path }] : [];
  });
  return [...prompts(text, "human", media), ...files];
}

function resultPart(data: TranscriptRecord): Part {
  const result = objectOf(data.result);
  const printed = contentText(result.content ?? result.text_result_for_llm ?? data.result).replace(
    HOOK_GUIDANCE,
    "",
  );
  let text = withoutReminders(joinLines([printed, stringOf(objectOf(data.error).message ?? data.error)]));
  const lastLine = text.trimEnd().lastIndexOf("\n") + 1;
  const note = EXIT_NOTE.exec(text.slice(lastLine));
  if (note) text = text.slice(0, Math.max(lastLine - 1, 0));
  if (data.isUserRequested === true) return { type: "commandOutput", text, form: "shell" };
  if (objectOf(objectOf(data.toolTelemetry).properties).command === "view") {
    text = withoutGutter(text, /^(\d+)\.(?: |$)/);
  } else if (text.startsWith('{"type":"output_text"')) text = citedAnswer(text);
  // A command that exits with an error still has `success: true`.
  const exitCode = numberOf(objectOf(data.shellExecution).exitCode) ?? (note ? Number(note[1]) : undefined);
  return toolResult(data.toolCallId, text, data.success === false, exitCode);
}

/** The built-in web search answers in JSON, with its sources as annotations. */
function citedAnswer(json: string): string {
  const answer = objectOf(objectOf(jsonOf(json)).text);
  const links = arrayOf(answer.annotations).map((annotation) => {
    const { title, url } = objectOf(objectOf(annotation).url_citation);
    return stringOf(url) && `[${stringOf(title) ?? ""}](${url})`;
  });
  return stringOf(answer.value) ? joinLines([stringOf(answer.value), ...new Set(links)]) : json;
}
