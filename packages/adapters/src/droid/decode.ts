import type { Part } from "@backtrail/schema";
import { jsonOf, objectOf, stringOf } from "../parsing/fields.js";
import { mediaOf, prompts, shellPrompt, spoken, toolCall, wellFormed } from "../parsing/parts.js";
import { withPlan } from "../parsing/plans.js";
import { interruption } from "../parsing/responses.js";
import { contentBlocks, contentText, joinLines } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { commandParts, withoutReminders } from "./reminders.js";
import { droidTools, resultParts } from "./tools.js";

const INTERRUPTED = /^Request (?:interrupted|cancelled) by user\.?$/;

/** Every part of one line of a Droid session. */
export function decodeDroid(record: TranscriptRecord): Part[] {
  return wellFormed(partsOf(record));
}

function partsOf(record: TranscriptRecord): Part[] {
  if (record.type === "compaction_state") {
    // On a change of provider, the "summary" is the whole conversation written out again.
    const text = record.summaryKind !== "provider_switch_serialization" && stringOf(record.summaryText);
    return text ? [{ type: "summary", text, form: "compaction" }] : [];
  }
  if (record.type !== "message") return [];
  const { role, content, visibility, hookEventName } = objectOf(record.message);
  if (hookEventName !== undefined) return [];
  const blocks = contentBlocks(content);
  if (role === "assistant") return blocks.flatMap(assistantParts);

  const results = blocks.filter(({ type }) => type === "tool_result").flatMap(resultParts);
  if (visibility === "llm_only") return results;
  const text = withoutReminders(contentText(blocks)).trim();
  if (INTERRUPTED.test(text)) return [...results, interruption()];
  const run = text.startsWith('{"type":"bash_result"') ? objectOf(jsonOf(text)) : {};
  if (typeof run.command === "string") {
    const output = joinLines([stringOf(run.stdout), stringOf(run.stderr)]);
    return [shellPrompt(run.command), { type: "commandOutput", text: output, form: "shell" }];
  }
  // The client files its own notices, such as a provider's error, under the user's role.
  if (visibility === "user_only" || role !== "user")
    return text ? [...results, { type: "notification", text }] : results;
  const command = results.length === 0 && commandParts(contentText(blocks));
  if (command) return command;
  const media = blocks.flatMap(({ source }) => mediaOf(objectOf(source).media_type));
  return [...results, ...prompts(text, "human", media)];
}

function assistantParts(block: TranscriptRecord): Part[] {
  if (block.type === "thinking") return spoken("thinking", block.thinking);
  if (block.type !== "tool_use") return spoken("reply", block.text);
  return withPlan(toolCall(block.id, block.name, block.input, droidTools));
}
