import type { Part } from "@backtrail/schema";
import { arrayOf, objectOf, stringOf } from "../parsing/fields.js";
import { errorReply, spoken, toolCall, toolResult, wellFormed } from "../parsing/parts.js";
import { withPlan } from "../parsing/plans.js";
import { contentText, joinLines } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { hookRun, stopHooks } from "./hooks.js";
import { relayedRecords } from "./progress.js";
import { pullRequestLink } from "./pull-request.js";
import { resultParts } from "./tool-results.js";
import { isTaskEntry, sentParts, summaryText, userParts } from "./user-text.js";

/** Every part of one Claude Code record. */
export function decodeClaude(record: TranscriptRecord): Part[] {
  return wellFormed(partsOf(record));
}

function partsOf(record: TranscriptRecord): Part[] {
  switch (record.type) {
    case "assistant":
      return assistantParts(record);
    case "user":
      return userRecordParts(record);
    case "attachment":
      return attachmentParts(objectOf(record.attachment), authorOf(record));
    case "system":
      return systemParts(record);
    case "pr-link":
      return pullRequestLink(record);
    case "progress":
      return relayedRecords(record).flatMap(partsOf);
    case "queue-operation":
      return isTaskEntry(record.content) ? [] : queued(userParts(record.content, "human"));
    default:
      return [];
  }
}

function authorOf(record: TranscriptRecord): "human" | "agent" {
  return record.isSidechain === true ? "agent" : "human";
}

function assistantParts(record: TranscriptRecord): Part[] {
  const { content, model } = objectOf(record.message);
  if (record.isApiErrorMessage === true) return errorReply(contentText(content));
  if (model === "<synthetic>" && contentText(content) === "No response requested.") return [];
  if (typeof content === "string") return spoken("reply", content);
  const blocks = arrayOf(content);
  return blocks.length === 1 ? blockParts(blocks[0]) : blocks.flatMap(blockParts);
}

function blockParts(item: unknown): Part[] {
  const block = objectOf(item);
  switch (block.type) {
    case "text":
      return spoken("reply", block.text);
    case "thinking":
      return spoken("thinking", block.thinking);
    case "tool_use":
    case "server_tool_use":
    case "mcp_tool_use":
      return withPlan(toolCall(block.id, block.name, block.input));
    case "mcp_tool_result":
      return resultParts(block, {});
    case "advisor_tool_result": {
      // Advice that the provider encrypted has no text.
      const { text, error_code: error } = objectOf(block.content);
      return [toolResult(block.tool_use_id, stringOf(text ?? error) ?? "", error !== undefined)];
    }
    case "web_search_tool_result": {
      const links = arrayOf(block.content).map(objectOf);
      const text = joinLines(
        links.map(({ title, url }) => `[${stringOf(title) ?? ""}](${stringOf(url) ?? ""})`),
      );
      return [toolResult(block.tool_use_id, text, !Array.isArray(block.content))];
    }
    default:
      return [];
  }
}

function isResult(block: unknown): boolean {
  return objectOf(block).type === "tool_result";
}

function userRecordParts(record: TranscriptRecord): Part[] {
  const { content } = objectOf(record.message);
  const blocks = arrayOf(content);
  if (blocks.length === 1 && isResult(blocks[0])) {
    return resultParts(objectOf(blocks[0]), objectOf(record.toolUseResult));
  }
  const results = blocks.filter(isResult);
  if (results.length > 0) {
    // One `toolUseResult` cannot be matched to several results.
    const detail = results.length === 1 ? objectOf(record.toolUseResult) : {};
    // The client confirms in words of its own that it has loaded a tool.
    const loadsTools = arrayOf(objectOf(results[0]).content).some(
      (item) => objectOf(item).type === "tool_reference",
    );
    const beside =
      record.isMeta === true || loadsTools
        ? []
        : queued(
            userParts(
              blocks.filter((block) => !isResult(block)),
              authorOf(record),
            ),
          );
    return [...results.flatMap((block) => resultParts(objectOf(block), detail)), ...beside];
  }
  if (record.isCompactSummary === true)
    return [{ type: "summary", text: summaryText(content), form: "compaction" }];
  return sentParts(record, content, authorOf(record));
}

function queued(parts: Part[]): Part[] {
  return parts.map((part) => (part.type === "prompt" ? { ...part, form: "queued" } : part));
}

function attachmentParts(attachment: TranscriptRecord, author: "human" | "agent"): Part[] {
  const type = stringOf(attachment.type) ?? "";
  if (type === "queued_command") return queued(sentParts(attachment, attachment.prompt, author));
  if (type.startsWith("hook_")) return [hookRun(attachment)];
  if (type !== "file") return [];
  const file = objectOf(objectOf(attachment.content).file);
  const path = stringOf(attachment.filename ?? file.filePath);
  return path
    ? [{ type: "attachment", text: stringOf(file.content) ?? contentText(attachment.content), path }]
    : [];
}

function systemParts(record: TranscriptRecord): Part[] {
  const content = stringOf(record.content) ?? "";
  switch (record.subtype) {
    case "local_command":
      return userParts(content, "human").map((part) =>
        part.type === "prompt" && !part.form
          ? { type: "commandOutput", text: part.text, form: "command" }
          : part,
      );
    case "away_summary":
      return [{ type: "summary", text: content.replace(" (disable recaps in /config)", ""), form: "recap" }];
    case "stop_hook_summary":
      return stopHooks(record);
    default:
      return [];
  }
}
