import type { Part } from "@backtrail/schema";
import { hash } from "@backtrail/schema";
import { arrayOf, stringOf } from "../parsing/fields.js";
import { type PartOf, spoken, toolCall } from "../parsing/parts.js";
import { interruption } from "../parsing/responses.js";
import { contentBlocks } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { BATCHED, clineTools, itemId, SPEECH, SUMMARIZING } from "./tools.js";
import { piecesOf } from "./xml-calls.js";

type Call = PartOf<"toolCall">;

/** What the client writes at the end of a reply that it cut off. */
const CUT_OFF = /\[Response interrupted by (user|API Error|user feedback|a tool use result\.[^\]]{0,200})\]$/;

/** What the agent said and did in one message. Words that it passed through a tool are a reply like any other. */
export function assistantParts(record: TranscriptRecord): Part[] {
  return writtenParts(record).flatMap((part) => {
    if (part.type !== "toolCall") return [part];
    const field = SPEECH.get(part.name);
    if (field) return spoken("reply", stringOf(part.input[field])?.trim());
    const summary = SUMMARIZING.has(part.name) && stringOf(part.input.context);
    if (summary) return [{ type: "summary", text: summary, form: "compaction" }];
    return BATCHED.has(part.name) ? itemsOf(part) : [part];
  });
}

/** The calls of a message as the model made them, native or in XML. */
export function callsIn(record: TranscriptRecord): Call[] {
  return writtenParts(record).filter((part) => part.type === "toolCall");
}

function writtenParts(record: TranscriptRecord): Part[] {
  const blocks = contentBlocks(record.content);
  const mayHoldXml = record.type === "taskMessage";
  const hasNativeCalls = blocks.some(({ type }) => type === "tool_use");
  const xmlId = `xml-${hash(0, stringOf(record.id) ?? "").toString(36)}`;
  let count = 0;
  return blocks.flatMap((block): Part[] => {
    if (block.type === "thinking" || block.type === "reasoning")
      return spoken("thinking", block.thinking ?? block.text);
    if (block.type === "tool_use") return [toolCall(block.id, block.name, block.input, clineTools)];
    const whole = stringOf(block.text) ?? "";
    if (!mayHoldXml) return spoken("reply", whole);

    const cut = CUT_OFF.exec(whole);
    const text = whole.slice(0, cut?.index);
    const pieces = piecesOf(text);
    const isProse = hasNativeCalls && pieces.some(({ type }) => type === "call");
    const parts = (isProse ? [{ type: "reply", text } as const] : pieces).flatMap((piece) =>
      piece.type === "call"
        ? [toolCall(itemId(xmlId, count++), piece.name, withOptions(piece.input), clineTools)]
        : spoken(piece.type, piece.text.trim()),
    );
    return cut?.[1] === "user" ? [...parts, interruption()] : parts;
  });
}

/** In XML, the options of a question are a JSON list, or in Roo Code a tag for each. */
function withOptions(input: Record<string, string>): TranscriptRecord {
  const offered =
    input.options?.matchAll(/"((?:[^"\\]|\\.){0,1000})"/g) ??
    input.follow_up?.matchAll(/<suggest[^<>]*>([^<]*)/g);
  if (!offered) return input;
  const { follow_up: _listed, ...rest } = input;
  return { ...rest, options: Array.from(offered, ([, option = ""]) => option.trim()) };
}

/** A call for each command, file or page of a batch, since each succeeds or fails on its own. */
function itemsOf(call: Call): Call[] {
  const field = ["commands", "files", "paths", "file_paths", "requests"].find((name) => name in call.input);
  const items = field ? arrayOf(call.input[field]) : [];
  if (!field || items.length < 2) return [call];
  return items.map((item, at) =>
    toolCall(itemId(call.callId, at), call.name, { [field]: [item] }, clineTools),
  );
}
