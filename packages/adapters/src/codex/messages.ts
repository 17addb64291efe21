import type { Part } from "@backtrail/schema";
import { arrayOf, jsonOf, objectOf, stringOf } from "../parsing/fields.js";
import { type Media, type PartOf, shellPrompt, spoken, valuesText } from "../parsing/parts.js";
import { plans } from "../parsing/plans.js";
import { answers } from "../parsing/responses.js";
import { contentText, joinLines, tagContent, withoutSpans } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { outputOf } from "./output.js";
import { restatedGoal, typedPrompt } from "./typed-text.js";

/** The reply with which Codex ends what it imported from another client. */
const IMPORT_MARKER = "<EXTERNAL SESSION IMPORTED>";
/** Any snake_case tag counts, as Codex keeps adding them. A person's own is carried by an event too. */
const INJECTED =
  /^\s*(?:# AGENTS\.md instructions|<(?:skill>|\/?image\b|permissions |[a-z]+(?:_[a-z]+)+[ >]))/;

/** The media among a message's content blocks. */
export function mediaOf(content: unknown): Media[] {
  return arrayOf(content).flatMap((block): Media[] => {
    const type = stringOf(objectOf(block).type) ?? "";
    return /image/i.test(type) ? ["image"] : /audio/i.test(type) ? ["audio"] : [];
  });
}

/** Codex's own labels for a message's blocks. Older files have none. */
export function labelsOf(message: TranscriptRecord): readonly unknown[] {
  return arrayOf(objectOf(message.internal_chat_message_metadata_passthrough).content_item_kinds);
}

/** Reads a message with the role `user`, most of which no user wrote. */
export function userMessageParts(message: TranscriptRecord): Part[] {
  const labels = labelsOf(message);
  const blocks = typeof message.content === "string" ? [message.content] : arrayOf(message.content);
  const typed: string[] = [];
  const others: Part[] = [];
  blocks.forEach((block, index) => {
    const text = contentText([block]);
    const label = labels[index] ?? "unknown";
    if (label === "user.text") typed.push(text);
    else if (text.startsWith("<user_shell_command>")) {
      const result = outputOf(tagContent(text, "result")?.trimStart());
      others.push(...userShell(tagContent(text, "command") ?? "", result.text));
    } else if (text.startsWith("<subagent_notification>")) {
      const report = tagContent(text, "subagent_notification") ?? "";
      others.push({
        type: "notification",
        text: valuesText(objectOf(jsonOf(report)).status) || report.trim(),
      });
    } else if (label === "unknown" && !INJECTED.test(text)) typed.push(text);
    else others.push(...restatedGoal(text));
  });
  return [...typedPrompt(joinLines(typed), mediaOf(blocks)), ...others];
}

/** A reply, and apart from it the plan that it proposes. */
export function replyParts(message: unknown): Part[] {
  const text = withoutDirectives(stringOf(message) ?? "");
  if (text === IMPORT_MARKER) return [];
  const proposed = /^<proposed_plan>$/m.test(text)
    ? plans(tagContent(text, "proposed_plan"), { isApproved: false })
    : [];
  if (proposed.length === 0) return spoken("reply", text);
  return [...spoken("reply", withoutSpans(text, "<proposed_plan>", "</proposed_plan>")), ...proposed];
}

/** The Codex app hides citations, and shows lines such as `::git-push{...}` as buttons. A review's comments stay. */
function withoutDirectives(reply: string): string {
  const text = withoutSpans(reply, "<oai-mem-citation>", "</oai-mem-citation>");
  const kept = text.includes("::") ? text.replace(/^::(?!code-comment)[\w-]+\{.*\}[ \t]*$\n?/gm, "") : text;
  return kept === text ? text : kept.trimEnd();
}

/** A tool's result, followed by the user's answers if it is one of `request_user_input`. */
export function withAnswers(result: PartOf<"toolResult">): Part[] {
  if (!result.text.startsWith('{"answers":{') || result.exitCode !== undefined) return [result];
  return answers(
    result,
    Object.entries(objectOf(objectOf(jsonOf(result.text)).answers)).map(([id, given]) => [
      { id, text: "", options: [] },
      joinLines(arrayOf(objectOf(given).answers).map((line) => stringOf(line)?.replace(/^user_note: /, ""))),
    ]),
  );
}

/** A piece of a voice conversation. */
export function speechParts(item: TranscriptRecord): Part[] {
  const speech =
    item.type === "transcript_segment" ? item : objectOf(objectOf(item.channels).voice_transcript);
  const text = stringOf(speech.text)?.trim();
  if (speech.role !== "user") return spoken("reply", text);
  return text ? [{ type: "prompt", text, author: "human", form: "spoken" }] : [];
}

/** A `!` command and what it printed. */
export function userShell(command: string, output: string): Part[] {
  const text = output.trim();
  return text === ""
    ? [shellPrompt(command)]
    : [shellPrompt(command), { type: "commandOutput", text, form: "shell" }];
}

/** Reads a message between agents: a task, a final report or a remark. */
export function interAgentParts(message: TranscriptRecord): Part[] {
  const raw = contentText(message.content);
  const header = /^Message Type: (\w+)\n(?:[^\n]*\n){0,4}?Payload:\n?/.exec(raw);
  // Some providers do not encrypt this field. Ciphertext has no spaces.
  const legible = arrayOf(message.content)
    .map((block) => stringOf(objectOf(block).encrypted_content))
    .filter((text) => text?.includes(" "));
  const text = joinLines([raw.slice(header?.[0].length), ...legible]);
  if (header?.[1] === "NEW_TASK") return [{ type: "prompt", text, author: "agent" }];
  if (header?.[1] === "FINAL_ANSWER") return [{ type: "notification", text }];
  return [{ type: "agentMessage", text, sender: stringOf(message.author) ?? "unknown" }];
}

/** A compaction summary without its stock first line. */
export function compactionPart(message: unknown): Part {
  const text = (stringOf(message) ?? "").replace(
    /^Another language model started to solve this problem[^\n]*/,
    "",
  );
  return { type: "summary", text: text.trim(), form: "compaction" };
}
