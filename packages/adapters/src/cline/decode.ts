import type { Part } from "@backtrail/schema";
import { objectOf, stringOf } from "../parsing/fields.js";
import { errorReply, prompts, spoken, wellFormed } from "../parsing/parts.js";
import { contentBlocks, contentText } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { assistantParts } from "./assistant.js";
import { sessionUserParts } from "./session-user.js";
import { taskUserParts } from "./task-user.js";

/** Every part of one line of a session or a task. */
export function decodeCline(record: TranscriptRecord): Part[] {
  return wellFormed(partsOf(record));
}

function partsOf(record: TranscriptRecord): Part[] {
  if (record.type === "shown") return shownParts(record.kind, stringOf(record.text) ?? "");
  if (record.type !== "message" && record.type !== "taskMessage") return [];
  if (record.isSummary === true) {
    // The blocks after Roo Code's summary are outlines of files and reminders.
    const [summary] = contentBlocks(record.content).filter(({ type }) => type === "text");
    const text = contentText([summary]).replace(/^## Conversation Summary\n/, "");
    return text ? [{ type: "summary", text, form: "compaction" }] : [];
  }
  if (objectOf(record.metadata).displayRole === "error") return errorReply(contentText(record.content));
  if (record.role === "assistant") return assistantParts(record);
  return record.type === "message" ? sessionUserParts(record) : taskUserParts(record);
}

function shownParts(kind: unknown, text: string): Part[] {
  if (kind === "user_feedback") return prompts(text, "human");
  // Cline appends this word to an answer when it can show a diff for it.
  return spoken(kind === "reasoning" ? "thinking" : "reply", text.replace(/HAS_CHANGES$/, "").trim());
}
