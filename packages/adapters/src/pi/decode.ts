import type { Part } from "@backtrail/schema";
import { arrayOf, objectOf, stringOf } from "../parsing/fields.js";
import {
  commandPrompt,
  errorReply,
  mediaOf,
  prompts,
  shellPrompt,
  spoken,
  toolCall,
  wellFormed,
} from "../parsing/parts.js";
import { interruption } from "../parsing/responses.js";
import { contentBlocks, contentText } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { meanings, resultParts } from "./tools.js";

/** What `/skill:name` becomes. The user's own words follow it. */
const SKILL = /^<skill name="([^"\n]+)" location="[^"\n]+">\n.*?\n<\/skill>(?:\n\n|$)/s;
/** What `@path` on the command line becomes. The files come before the prompt. */
const FILE = /<file name="([^"\n]+)">(.*?)<\/file>\n/gsy;
const BRANCH_LEAD = /^The user explored a different conversation branch.*\nSummary of that exploration:\s*/;

/** Every part of one entry of a pi session. */
export function decodePi(record: TranscriptRecord): Part[] {
  return wellFormed(partsOf(record));
}

function partsOf(record: TranscriptRecord): Part[] {
  const summary = stringOf(record.summary);
  switch (record.type) {
    case "message":
      return messageParts(objectOf(record.message));
    case "custom_message":
      return extensionParts(record);
    case "compaction":
      return summary ? [{ type: "summary", text: summary, form: "compaction" }] : [];
    case "branch_summary":
      return summary ? [{ type: "summary", text: summary.replace(BRANCH_LEAD, ""), form: "recap" }] : [];
    default:
      return [];
  }
}

function messageParts(message: TranscriptRecord): Part[] {
  switch (message.role) {
    case "user":
      return userParts(message.content);
    case "assistant":
      return [
        ...contentBlocks(message.content).flatMap(blockParts),
        ...(message.stopReason === "aborted" ? [interruption()] : errorReply(message.errorMessage)),
      ];
    case "toolResult":
      return resultParts(message);
    case "bashExecution":
      return [
        shellPrompt(stringOf(message.command) ?? ""),
        { type: "commandOutput", text: stringOf(message.output) ?? "", form: "shell" },
      ];
    case "custom":
    case "hookMessage":
      return extensionParts(message);
    default:
      return [];
  }
}

function userParts(content: unknown): Part[] {
  const text = contentText(content);
  const skill = SKILL.exec(text);
  if (skill) return [commandPrompt(`/skill:${skill[1]} ${text.slice(skill[0].length)}`)];
  const files = [...text.matchAll(FILE)];
  const typed = text.slice(files.reduce((length, [file]) => length + file.length, 0));
  const media = arrayOf(content).flatMap((block) => mediaOf(objectOf(block).mimeType));
  return [
    ...prompts(typed.trim() || files.map(([, path]) => `@${path}`).join(" "), "human", media),
    ...files.map(([, path = "", body = ""]): Part => ({ type: "attachment", path, text: body.trim() })),
  ];
}

function blockParts(block: TranscriptRecord): Part[] {
  const { type, text, thinking, redacted, id, name, arguments: input } = block;
  if (type === "toolCall") return [toolCall(id, name, input, meanings)];
  if (type === "thinking") return redacted === true ? [] : spoken("thinking", thinking);
  return spoken("reply", text);
}

/** What an extension hides from the user is context for the model. */
function extensionParts({ content, display }: TranscriptRecord): Part[] {
  const text = display === true ? contentText(content) : "";
  return text ? [{ type: "notification", text }] : [];
}
