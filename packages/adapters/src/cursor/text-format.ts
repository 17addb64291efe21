// Older clients write a transcript as plain text, and escape nothing. It becomes the records of the JSONL format.

import { jsonOf } from "../parsing/fields.js";
import type { TranscriptRecord } from "../stream.js";

/** A file that the agent wrote may hold a line `user:` too, so what follows it must be the client's own markup. */
const MESSAGE = /(?<=\n\n)(?=assistant:\n|user:\n[<[]|Turn ended: (?:success|error|aborted)\b.*\s*$)/;
const BLOCK = /^(?=\[(?:Thinking|Tool call|Tool result)\])/m;
/** Nothing marks the end of a thought. Its own paragraphs end in blank lines, and the reply follows on the next line. */
const END_OF_THOUGHT = /(?<=[.!?])\n(?!\s|[-*] |\d+[.)] )/;
/** The arguments of the tools that are given code, in which many a line looks like an argument. */
const ARGUMENTS = new Map([
  ["Write", "path|contents"],
  ["StrReplace", "path|old_string|new_string|replace_all"],
  [
    "Shell",
    "command|description|working_directory|block_until_ms|timeout|is_background|required_permissions",
  ],
]);

/** The messages of a transcript in text. None if it is not one. */
export function textRecords(text: string): TranscriptRecord[] {
  const pieces = text
    .replace(/\r\n?/g, "\n")
    .replace(/^(user:|assistant:)? +$/gm, "$1")
    .trimStart()
    .split(MESSAGE);
  const messages: string[] = [];
  for (const piece of pieces) {
    const last = messages.at(-1) ?? "";
    // What the user pasted is no message, even when it is a transcript.
    const isInQuery =
      last.startsWith("user:") && last.lastIndexOf("<user_query>") > last.lastIndexOf("</user_query>");
    messages.push(isInQuery ? `${messages.pop()}${piece}` : piece);
  }
  return messages.flatMap((message): TranscriptRecord[] => {
    const [, status, error] = /^Turn ended: (\w+)(?:: (.*))?/.exec(message) ?? [];
    if (status) return [{ type: "turn_ended", status, error }];
    const [lead, role] = /^(user|assistant):\n/.exec(message) ?? [];
    if (!lead) return [];
    const body = message.slice(lead.length).trimEnd();
    const content = role === "user" ? [{ type: "text", text: body }] : body.split(BLOCK).flatMap(blocksOf);
    return [{ role, message: { content } }];
  });
}

function blocksOf(block: string): TranscriptRecord[] {
  const [lead = "", kind, name = ""] = /^\[Thinking\]|^\[Tool (call|result)\] ?([\w.:-]*)/.exec(block) ?? [];
  const rest = block.slice(lead.length).trimEnd();
  if (kind === "call") return [{ type: "tool_use", name, input: inputOf(name, rest) }];
  if (lead !== "[Thinking]") return rest === "" ? [] : [{ type: "text", text: rest }];
  const end = rest.startsWith("\n") ? 0 : (END_OF_THOUGHT.exec(rest)?.index ?? rest.length);
  return [
    { type: "thinking", thinking: rest.slice(0, end).trim() },
    { type: "text", text: rest.slice(end).trim() },
  ];
}

/** Each argument starts a line as `  name: value`. Raw input, such as a patch, follows the tool's name at once. */
function inputOf(tool: string, text: string): unknown {
  if (!text.startsWith("\n")) return text || {};
  const [, ...pieces] = text.split(new RegExp(`\\n  (${ARGUMENTS.get(tool) ?? "[\\w-]+"}):(?: |$)`));
  const input = new Map<string, string>();
  let open = "";
  for (let at = 0; at < pieces.length; at += 2) {
    const [name = "", value = ""] = pieces.slice(at, at + 2);
    if (input.has(name)) input.set(open, `${input.get(open)}\n  ${name}: ${value}`);
    else {
      input.set(name, value);
      open = name;
    }
  }
  const isText = (value: string) => ARGUMENTS.has(tool) || !/^[[{]|^(?:true|false)$/.test(value);
  return Object.fromEntries(
    [...input].map(([name, value]) => [name, isText(value) ? value : (jsonOf(value) ?? value)]),
  );
}
