import type { Part } from "@backtrail/schema";
import { arrayOf, jsonOf, objectOf, stringOf } from "../parsing/fields.js";
import { type Media, prompts, shellPrompt } from "../parsing/parts.js";
import { interruption } from "../parsing/responses.js";
import { contentText, joinLines, tagContent, withoutSpans } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { handedOverPlan } from "./responses.js";

const RELAY_PREFIX = "Another Claude session sent a message:";
const SUMMARY_PREFIX = "This session is being continued from a previous conversation";
const SUMMARY_ENDINGS = [
  "\nIf you need specific details from before compaction",
  "\nPlease continue the conversation from where we left",
  "\nContinue the conversation from where it left off",
];
const PASTE_TAG = /<\/?pasted_content(?: id="[^"\n]*")>\n?|^<\/?pasted_content>$\n?/gm;
const CHANNEL_MESSAGE = /<channel [^>\n]*?\bsource="[^>\n]*>(.*?)<\/channel>/gs;
const EDITOR_STATE = ["opened_file", "selection", "diagnostics"].map(
  (name) => [`<ide_${name}>`, `</ide_${name}>`] as const,
);
/** Older clients do not mark a hook's objection as their own message. */
const HOOK_FEEDBACK = /^(?:Stop|SubagentStop|TeammateIdle|TaskCompleted) hook feedback:\r?\n/;
/** The values of `origin.kind` for what a person sent. */
const PERSON = /^(?:human|user|channel)$/;

/** The text without what the client slipped in for the model. */
export function withoutReminders(text: string): string {
  return withoutSpans(text, "<system-reminder>", "</system-reminder>");
}

/** A compaction summary without the stock sentences around it. */
export function summaryText(content: unknown): string {
  let text = withoutReminders(contentText(content));
  if (text.startsWith(SUMMARY_PREFIX)) text = text.slice(text.indexOf("\n") + 1);
  for (const ending of SUMMARY_ENDINGS) {
    const at = text.lastIndexOf(ending);
    if (at >= 0) text = text.slice(0, at);
  }
  return text.trim().replace(/^Summary:\s*/, "");
}

/** Whether an entry of the queue is the client's own note that a background task has started. */
export function isTaskEntry(content: unknown): boolean {
  if (typeof content !== "string" || !content.startsWith("{")) return false;
  const entry = objectOf(jsonOf(content));
  return entry.task_id !== undefined && (entry.task_type ?? entry.tool_use_id) !== undefined;
}

/** The parts of a message in the user's role, by what its `envelope` says of the sender. */
export function sentParts(envelope: TranscriptRecord, content: unknown, author: "human" | "agent"): Part[] {
  const origin = stringOf(objectOf(envelope.origin).kind);
  if (envelope.isMeta === true) {
    // Messages from a chat channel are marked like the client's own, only to hide their tags.
    const isChannel = origin === "channel" || contentText(content).trimStart().startsWith("<channel ");
    return isChannel ? userParts(content, author) : [];
  }
  const parts = userParts(content, author);
  if (origin === undefined || PERSON.test(origin) || author === "agent") return parts;
  return parts.map((part) =>
    part.type === "prompt" && !part.form ? { type: "agentMessage", text: part.text, sender: origin } : part,
  );
}

/** Sorts the content of a user record into what a person or an agent said and what the client echoed. */
export function userParts(content: unknown, author: "human" | "agent"): Part[] {
  let text = withoutReminders(contentText(content));
  for (const [opening, closing] of EDITOR_STATE) text = withoutSpans(text, opening, closing);
  text = text.trim();
  if (HOOK_FEEDBACK.test(text)) return [];
  if (text.includes("pasted_content")) text = text.replace(PASTE_TAG, "");
  if (text.startsWith("[Request interrupted")) return [interruption()];
  const tagged =
    text.startsWith("<") || text.startsWith(RELAY_PREFIX) ? taggedParts(text, author) : undefined;
  return (
    tagged ??
    (author === "human" ? handedOverPlan(text) : undefined) ??
    prompts(text, author, mediaOf(content))
  );
}

function mediaOf(content: unknown): Media[] {
  return arrayOf(content)
    .map((block) => objectOf(block).type)
    .filter((type) => type === "image" || type === "document" || type === "audio");
}

/** Only known tags count: a prompt may well start with `<div>`. */
function taggedParts(text: string, author: "human" | "agent"): Part[] | undefined {
  switch (/^<([a-z-]+)[ >]/.exec(text)?.[1] ?? (text.startsWith(RELAY_PREFIX) ? "agent-message" : "")) {
    case "command-name":
    case "command-message": {
      const name = tagContent(text, "command-name")?.trim().replace(/^\//, "");
      const typed = `/${name} ${tagContent(text, "command-args") ?? ""}`.trim();
      return name ? [{ type: "prompt", text: typed, author, form: "command" }] : [];
    }
    case "channel": {
      const messages = Array.from(text.matchAll(CHANNEL_MESSAGE), ([, message]) => message?.trim());
      return messages.length > 0 ? prompts(joinLines(messages), author) : undefined;
    }
    case "user-memory-input":
      return prompts(tagContent(text, "user-memory-input") ?? text, author);
    case "bash-input":
      return [shellPrompt(tagContent(text, "bash-input") ?? text)];
    case "bash-stdout":
    case "bash-stderr":
      return output(text, "bash", "shell");
    case "local-command-stdout":
    case "local-command-stderr":
      return output(text, "local-command", "command");
    case "local-command-caveat":
    case "user-prompt-submit-hook":
    case "session-start-hook":
      return [];
    case "task-notification":
      return [notification(text)];
    case "teammate-message":
    case "agent-message":
      return agentMessages(text);
    default:
      return undefined;
  }
}

function output(text: string, prefix: string, form: "command" | "shell"): Part[] {
  const printed = joinLines([tagContent(text, `${prefix}-stdout`), tagContent(text, `${prefix}-stderr`)]);
  return printed === "" || printed === "(no content)" ? [] : [{ type: "commandOutput", text: printed, form }];
}

function notification(text: string): Part {
  const report = joinLines([
    tagContent(text, "summary"),
    tagContent(text, "result"),
    tagContent(text, "event"),
  ]);
  const callId = tagContent(text, "tool-use-id");
  const taskId = tagContent(text, "task-id");
  return {
    type: "notification",
    text: report || (tagContent(text, "task-notification") ?? text),
    ...(callId && { callId }),
    ...(taskId && { taskId }),
  };
}

function agentMessages(text: string): Part[] | undefined {
  const parts: Part[] = [];
  const opening = /<(teammate-message|agent-message)((?: [\w-]+="[^"]*")*) ?>/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const close = text.indexOf(`</${match[1]}>`, opening.lastIndex);
    const end = close < 0 ? text.length : close;
    const sender = / (?:teammate_id|from)="([^"]*)"/.exec(match[2] ?? "")?.[1] ?? "unknown";
    parts.push({ type: "agentMessage", text: text.slice(opening.lastIndex, end).trim(), sender });
    opening.lastIndex = end;
  }
  if (parts.length > 0) return parts;
  return [{ type: "agentMessage", text: text.replace(RELAY_PREFIX, "").trim(), sender: "unknown" }];
}
