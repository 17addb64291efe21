// What a task files under the user's role. The person's words always stand in a tag. All else is a tool's result, or
// was added by the client.

import type { Part } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";
import { arrayOf, jsonOf, objectOf, stringOf } from "../parsing/fields.js";
import { commandPrompt, prompts } from "../parsing/parts.js";
import { answers, feedback } from "../parsing/responses.js";
import { contentBlocks, contentText, joinLines } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { attachmentsIn, mediaIn } from "./blocks.js";
import { taskResult } from "./task-result.js";
import { SPEECH, SUMMARIZING } from "./tools.js";

/** What a message's blocks hold: the text that answers a call, or, without one, any other. */
interface Section {
  call?: { id?: string; name: string };
  text: string;
  isError?: boolean;
}

const ASKING = "ask_followup_question";
const HEADING = /^(?:\[(\w+)(?: [\s\S]*?)?\] Result:|Tool result:)(?:\s|$)/;
/** Roo Code adds a file that a prompt names with `@` as if it had been read. */
const MENTIONED = /^\[read_file for '(.+)'\]\n(?:File: .*\n)?/;
const OPENING = /<(task|feedback|answer|user_message)>(?:\n|(?<=^\s*<\w+>))/;
/** How the client begins a text that quotes the user. Any other text with such a tag is a file or some output. */
const QUOTING =
  /^\s*(?:The user (?:denied|approved|provided|has provided|did not submit) |You seem to be having trouble|New (?:instructions for task|message to respond)|\[TASK RESUMPTION\]|Command is still running)/;
const COMMAND = /^\s*<explicit_instructions type="([^"]+)">[\s\S]*?<\/explicit_instructions>/;

export function taskUserParts(record: TranscriptRecord): Part[] {
  const blocks = contentBlocks(record.content);
  const author = record.byAgent ? "agent" : "human";
  // A forgotten turn has lost its tags with its words.
  if (blocks.length > 0 && blocks.every((block) => textOf(block) === Tombstones.MASK))
    return prompts(Tombstones.MASK, author);

  const calls = arrayOf(record.calls).map((call) => ({
    id: stringOf(objectOf(call).id),
    name: stringOf(objectOf(call).name) ?? "",
  }));
  const working = calls.find(({ name }) => !isTalk(name));
  const [results, typed, attachments]: [Part[], string[], Part[]] = [[], [], []];
  const responses: Part[] = [];
  let command: string | undefined;
  for (const { call, text, isError } of sectionsOf(blocks, calls)) {
    const mention = call ? null : MENTIONED.exec(text);
    if (mention)
      attachments.push({ type: "attachment", path: mention[1] ?? "", text: text.slice(mention[0].length) });
    const expanded = call ? null : COMMAND.exec(text);
    command ??= expanded?.[1];
    const { tag, words, before, after } = quoteIn(text.slice(expanded?.[0].length), call?.name);
    attachments.push(...attachmentsIn(call || tag || text.startsWith("Files attached") ? after : ""));

    const result = call && !isTalk(call.name) ? taskResult(call, before, isError) : undefined;
    if (result && call?.name === ASKING)
      results.push(...answers(result, [[{ text: "", options: [] }, words]]));
    else {
      if (result) results.push(result);
      const respondsTo = result?.callId ?? (tag === "feedback" && !call ? working?.id : undefined);
      if (respondsTo) responses.push(...feedback(words, respondsTo));
      else if (words) typed.push(words);
    }
  }
  const said = typed.join("\n\n");
  const prompt: Part[] = command
    ? [commandPrompt(`/${command} ${said}`, author)]
    : prompts(said, author, said || calls.length === 0 ? mediaIn(blocks) : []);
  return [...results, ...responses, ...prompt, ...attachments];
}

function isTalk(name: string): boolean {
  return SPEECH.has(name) || SUMMARIZING.has(name);
}

function textOf(block: TranscriptRecord): string {
  const text = contentText(block.type === "tool_result" ? block.content : [block]);
  // The description of the workspace mostly has a block of its own, but may end another.
  const start = text.endsWith("</environment_details>") ? text.lastIndexOf("\n<environment_details>") : -1;
  return start < 0 ? text : text.slice(0, start).trimEnd();
}

/** A result names its call by id or, as text, by a heading. Older clients put that heading in a block of its own. */
function sectionsOf(
  blocks: readonly TranscriptRecord[],
  calls: readonly NonNullable<Section["call"]>[],
): Section[] {
  const waiting = [...calls];
  const sections: Section[] = [];
  let headed: Section | undefined;
  for (const block of blocks) {
    const text = textOf(block);
    const isNative = block.type === "tool_result";
    const heading = MENTIONED.test(text) ? null : HEADING.exec(text);
    if (headed && !heading && !isNative && !text.startsWith("<environment_details>")) headed.text = text;
    else if (!heading && !isNative) sections.push({ text });
    else {
      const [, named] = heading ?? [];
      const id = stringOf(block.tool_use_id);
      const at = waiting.findIndex((call) => (isNative ? call.id === id : !named || call.name === named));
      const [call = { id, name: named ?? "" }] = at < 0 ? [] : waiting.splice(at, 1);
      sections.push({ call, text: text.slice(heading?.[0].length), isError: block.is_error === true });
    }
    headed = heading && !isNative && sections.at(-1)?.text === "" ? sections.at(-1) : undefined;
  }
  return sections;
}

/** Parts a text into the user's words and what surrounds them. */
function quoteIn(text: string, tool: string | undefined) {
  // Roo Code's newer versions put the user's words into a line of JSON before the result.
  const [line = ""] = text.startsWith('{"status":"') ? text.split("\n", 1) : [];
  const { status, feedback: given } = objectOf(jsonOf(line));
  if (status === "approved" || status === "denied" || status === "guidance") {
    const rest = text.slice(line.length).trim();
    const before = joinLines([status === "denied" ? "The user denied this operation." : undefined, rest]);
    return { tag: "feedback", words: stringOf(given), before, after: "" };
  }
  const found = OPENING.exec(text);
  const isOwnTag = tool === undefined && text.slice(0, found?.index).trim() === "";
  const isQuote = isOwnTag || QUOTING.test(text) || tool === ASKING || isTalk(tool ?? "");
  if (!found || !isQuote) return { before: text, after: tool === undefined ? text : "" };

  const start = found.index + found[0].length;
  // The user may have typed the closing tag, so only one that ends the text or that another tag follows counts.
  const closing = new RegExp(`\\n?</${found[1]}>(?=\\s*(?:$|<[a-z_]+[ >]|Files attached))`).exec(
    text.slice(start),
  );
  const end = closing ? start + closing.index : text.lastIndexOf(`</${found[1]}>`);
  if (end < start) return { before: text, after: "" };
  return {
    tag: found[1],
    words: text.slice(start, end).replace(/'([^'\n]+)' \(see below for [\w ]{1,30}\)/g, "@$1"),
    before: text.slice(0, found.index).trimEnd(),
    after: text.slice(end),
  };
}
