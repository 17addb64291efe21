import type { Part, ToolMeaning } from "@backtrail/schema";
import { hash } from "@backtrail/schema";
import type { TranscriptRecord } from "../stream.js";
import { arrayOf, isObject, jsonOf, objectOf, stringOf } from "./fields.js";
import { joinLines } from "./text.js";

/** The part of one type. */
export type PartOf<Type extends Part["type"]> = Extract<Part, { type: Type }>;
/** A kind of media sent with a prompt. */
export type Media = NonNullable<PartOf<"prompt">["attachments"]>[number];

const MAX_INPUT_DEPTH = 64;

function appendValues(text: string, value: unknown, depth: number): string {
  if (typeof value === "string") {
    if (value === "" || (value.startsWith("data:") && value.slice(0, 100).includes(";base64,"))) return text;
    return text === "" ? value : `${text}\n${value}`;
  }
  if (typeof value === "number") return appendValues(text, String(value), depth);
  if (typeof value !== "object" || value === null || depth > MAX_INPUT_DEPTH) return text;
  let all = text;
  for (const name in value) all = appendValues(all, (value as TranscriptRecord)[name], depth + 1);
  return all;
}

/** The strings and numbers inside a JSON value, one a line. */
export function valuesText(value: unknown): string {
  return appendValues("", value, 0);
}

/** Says what a client's tool means. Undefined leaves the call to be read by the names that many clients share. */
export type ToolMeanings = (name: string, input: TranscriptRecord) => ToolMeaning | undefined;

/** A call whose input is an object, an object as JSON text, or raw text such as a patch. */
export function toolCall(
  callId: unknown,
  name: unknown,
  rawInput: unknown,
  meanings?: ToolMeanings,
): PartOf<"toolCall"> {
  const parsed = typeof rawInput === "string" && rawInput.startsWith("{") ? jsonOf(rawInput) : rawInput;
  const input = isObject(parsed) ? parsed : rawInput == null ? {} : { input: rawInput };
  const text = valuesText(input);
  const call = {
    type: "toolCall",
    text,
    callId: callIdOf(callId, text),
    name: stringOf(name) ?? "unknown",
    input,
  } as const;
  const meaning = meanings?.(call.name, input);
  return meaning ? { ...call, meaning } : call;
}

/** A result. Any exit code but 0 makes it an error. */
export function toolResult(
  callId: unknown,
  text: string,
  failed: boolean,
  exitCode?: number,
): PartOf<"toolResult"> {
  const id = callIdOf(callId, text);
  if (exitCode === undefined) return { type: "toolResult", text, callId: id, isError: failed };
  return { type: "toolResult", text, callId: id, isError: failed || exitCode !== 0, exitCode };
}

function callIdOf(recorded: unknown, text: string): string {
  return stringOf(recorded) ?? `call-${hash(0, text).toString(36)}`;
}

/** A prompt as a list of one, or none when it has neither words nor media. */
export function prompts(text: string, author: "human" | "agent", media: readonly Media[] = []): Part[] {
  const trimmed = text.trim();
  if (media.length > 0) return [{ type: "prompt", text: trimmed, author, attachments: [...media] }];
  return trimmed === "" ? [] : [{ type: "prompt", text: trimmed, author }];
}

/** The kind of media that a MIME type names, as a list of one or none. */
export function mediaOf(mimeType: unknown): Media[] {
  const [kind] = stringOf(mimeType)?.split("/") ?? [];
  if (kind === "image" || kind === "audio") return [kind];
  return mimeType === "application/pdf" ? ["document"] : [];
}

/** A command that the user ran with `!`. */
export function shellPrompt(command: string): Part {
  return { type: "prompt", text: `!${command.trim()}`, author: "human", form: "shell" };
}

/** A slash command as it was typed. */
export function commandPrompt(typed: string, author: "human" | "agent" = "human"): Part {
  return { type: "prompt", text: typed.trim(), author, form: "command" };
}

/** A reply or a thought as a list of one, or none when it is blank. */
export function spoken(type: "reply" | "thinking", text: unknown): Part[] {
  return typeof text === "string" && text.trim() !== "" ? [{ type, text }] : [];
}

/** A provider's failure, shown where its reply would be. */
export function errorReply(message: unknown): Part[] {
  const text = stringOf(message);
  return text ? [{ type: "reply", text, isError: true }] : [];
}

/** A search that the model's provider ran, in the shape of the Responses API, with its results if listed. */
export function hostedSearch(callId: unknown, search: TranscriptRecord): Part[] {
  const { query, queries, url, pattern } = objectOf(search.action);
  const terms = [...new Set([query, ...arrayOf(queries)].filter(stringOf))];
  const input: Record<string, unknown> = {};
  if (stringOf(url)) input.url = url;
  if (stringOf(pattern)) input.pattern = pattern;
  const first = terms[0] ?? (input.url ? undefined : stringOf(search.query));
  if (first) input.query = first;
  if (terms.length > 1) input.queries = terms.slice(1);
  const call = toolCall(callId, "web_search", input);
  const results = arrayOf(search.results).map((item) => {
    const result = objectOf(item);
    return joinLines([
      `[${stringOf(result.title) ?? ""}](${stringOf(result.url) ?? ""})`,
      stringOf(result.snippet),
    ]);
  });
  return results.length > 0 ? [call, toolResult(call.callId, results.join("\n"), false)] : [call];
}

/** Replaces halves of surrogate pairs, which a client leaves when it cuts text. Changes `parts` in place. */
export function wellFormed(parts: Part[]): Part[] {
  for (const part of parts) if (!part.text.isWellFormed()) part.text = part.text.toWellFormed();
  return parts;
}
