// What a session files under the user's role: prompts, the results of tools, and the client's own nudges.

import type { Part } from "@backtrail/schema";
import { isObject, jsonOf, objectOf, stringOf } from "../parsing/fields.js";
import { commandPrompt, prompts, toolResult } from "../parsing/parts.js";
import { answers } from "../parsing/responses.js";
import { contentBlocks, contentText, joinLines, withoutGutter, withoutSpans } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { mediaIn } from "./blocks.js";
import { BATCHED, itemId, SPEECH } from "./tools.js";

const NUDGE = /^(?:\[TASK RESUMPTION\] |The user approved switching to act mode\. Continue)/;
const REFUSED = /\b(?:user (?:denied|rejected)|(?:denied|rejected) by (?:\w+ )?user)\b/i;
const EXIT = /^\[Command exited with code (-?\d{1,10})\]\s*/;

export function sessionUserParts(record: TranscriptRecord): Part[] {
  const blocks = contentBlocks(record.content);
  const { kind, summary, userRunSpan, displayRole } = objectOf(record.metadata);
  if (kind === "compaction_summary")
    return [{ type: "summary", text: stringOf(summary) ?? contentText(blocks), form: "compaction" }];
  const results = blocks.filter(({ type }) => type === "tool_result").flatMap(resultParts);
  // What the user types is inside a tag, so a text that starts like a nudge is one, even without the mark.
  const isAdded =
    userRunSpan === 0 || displayRole === "system" || contentText(blocks).startsWith("[SYSTEM] ");
  if (isAdded) return results;

  const text = withoutSpans(contentText(blocks), "<mode_notice>", "</mode_notice>")
    .replace(/^\s*<user_input\b[^>]*>|<\/user_input>\s*$/g, "")
    .trim();
  if (NUDGE.test(text)) return results;
  // The text of a slash command is its expansion.
  const command =
    /^<user_command slash="([^"]+)">(?:spawn a team of agents for the following task:)?([\s\S]*)<\/user_command>$/.exec(
      text,
    );
  const typed: Part[] = command
    ? [commandPrompt(`/${command[1]} ${command[2]?.trim()}`)]
    : prompts(text, record.byAgent ? "agent" : "human", mediaIn(blocks));
  const files = blocks.flatMap(({ type, path, content }): Part[] =>
    type === "file" ? [{ type: "attachment", path: stringOf(path) ?? "", text: contentText(content) }] : [],
  );
  return [...results, ...typed, ...files];
}

function resultParts({ tool_use_id, name, content, is_error }: TranscriptRecord): Part[] {
  if (SPEECH.has(name)) return [];
  const parsed = typeof content === "string" && /^[[{]/.test(content) ? jsonOf(content) : content;
  const outcomes = [parsed]
    .flat()
    .filter((each) => isObject(each) && "query" in each)
    .map(objectOf);
  const whole = toolResult(tool_use_id, "", is_error === true);
  if (outcomes.length > 0 && BATCHED.has(name))
    return outcomes.map((outcome, at) => itemResult(itemId(whole.callId, at), name, outcome));
  if (outcomes.length > 0) {
    const isError = whole.isError || outcomes.every(({ success }) => success === false);
    return [{ ...whole, isError, text: joinLines(outcomes.map(outcomeText)) }];
  }

  // A failure, a sub-agent's report and an MCP server's answer each come wrapped in JSON.
  const wrapper = objectOf(parsed);
  const inner = whole.isError ? wrapper.error : name === "spawn_agent" ? wrapper.text : undefined;
  const text = contentText(inner ?? wrapper.content) || contentText(content);
  if (whole.isError)
    return [{ ...whole, text, ...(REFUSED.test(text.slice(0, 200)) && { isRejected: true }) }];
  return name === "ask_question" ? answers(whole, [[{ text: "", options: [] }, text]]) : [{ ...whole, text }];
}

function outcomeText({ result, error }: TranscriptRecord): string {
  return contentText(result) || (stringOf(error) ?? "");
}

function itemResult(callId: string, name: unknown, outcome: TranscriptRecord): Part {
  const text = outcomeText(outcome);
  const failed = outcome.success === false;
  if (name !== "run_commands") return toolResult(callId, withoutGutter(text, /^ *(\d+) \| ?/), failed);
  if (!failed) return toolResult(callId, text, false, 0);
  const code = EXIT.exec(text)?.[1];
  const output = text.replace(EXIT, "").replace(/^\[stderr\]\n/m, "");
  return toolResult(callId, output, true, code === undefined ? undefined : Number(code));
}
