import { hash, type Part } from "@backtrail/schema";
import { numberOf, objectOf, stringOf } from "../parsing/fields.js";
import { errorReply, spoken, toolCall, toolResult, valuesText, wellFormed } from "../parsing/parts.js";
import { plans } from "../parsing/plans.js";
import { interruption } from "../parsing/responses.js";
import { contentBlocks, contentText } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { cursorMeanings } from "./tools.js";
import { userParts } from "./user-text.js";

/** Stands where the model's thoughts would be, when its provider hides them. */
const HIDDEN_THOUGHTS = /^\[REDACTED\]$/gm;

/** A message's blocks of content. */
export function blocksOf({ message }: TranscriptRecord): TranscriptRecord[] {
  return contentBlocks(objectOf(message).content);
}

/** A message's text, without its calls. */
export function textOf(record: TranscriptRecord): string {
  return contentText(blocksOf(record).filter(({ type }) => type === "text"));
}

/** Calls have no ids. One that starts a sub-agent is named by its task, which the sub-agent's own file starts with. */
export function taskCallId(task: string): string {
  return `task-${hash(0, task.replace(/\s+/g, "")).toString(36)}`;
}

/** Every part of one line that lines.ts makes of a transcript. */
export function decodeCursor(record: TranscriptRecord): Part[] {
  return wellFormed(partsOf(record));
}

function partsOf(record: TranscriptRecord): Part[] {
  if (record.role === "user") return userParts(textOf(record), record.agentId ? "agent" : "human");
  if (record.role === "assistant")
    return blocksOf(record).flatMap((block, at) => blockParts(record, block, at));
  if (record.type !== "turn_ended" || record.status === "success") return [];
  const isStopped = record.status === "aborted" || /^User aborted/.test(stringOf(record.error) ?? "");
  return isStopped ? [interruption()] : errorReply(record.error);
}

function blockParts({ agentId, position }: TranscriptRecord, block: TranscriptRecord, at: number): Part[] {
  if (block.type === "thinking") return spoken("thinking", block.thinking);
  if (block.type !== "tool_use")
    return spoken("reply", stringOf(block.text)?.replace(HIDDEN_THOUGHTS, "").trim());
  const { prompt, plan } = objectOf(block.input);
  const task = block.name === "Task" || block.name === "Subagent" ? stringOf(prompt) : undefined;
  const place = `${stringOf(agentId)} ${numberOf(position)} ${at} ${valuesText(block.input)}`;
  const id = task ? taskCallId(task) : `call-${hash(0, place).toString(36)}`;
  const call = toolCall(id, block.name, block.input, cursorMeanings);
  const proposed = call.name === "CreatePlan" ? plans(plan, { isApproved: false, callId: id }) : [];
  if (proposed.length > 0) return [{ ...call, text: "" }, ...proposed];
  return [call, { ...toolResult(id, "", false), isOutcomeUnknown: true }];
}
