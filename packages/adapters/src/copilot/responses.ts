import { questionsIn } from "@backtrail/activity";
import type { Part } from "@backtrail/schema";
import { jsonOf, objectOf, stringOf } from "../parsing/fields.js";
import type { PartOf } from "../parsing/parts.js";
import { answers, rejection } from "../parsing/responses.js";
import type { TranscriptRecord } from "../stream.js";

const ANSWER = /^User (?:responded|selected):/;

/** A tool's result, followed by what the user said in it. */
export function withResponses(result: PartOf<"toolResult">, data: TranscriptRecord): Part[] {
  if (result.exitCode !== undefined) return [result];
  if (result.isError) {
    return result.text.startsWith("The user rejected this tool call")
      ? rejection(result, /User feedback:/)
      : [result];
  }
  const { properties, restrictedProperties } = objectOf(data.toolTelemetry);
  if (!ANSWER.test(result.text) || objectOf(properties).command !== undefined) return [result];
  const { question, choices } = objectOf(restrictedProperties);
  const [asked = { text: "", options: [] }] = questionsIn({
    question,
    choices: jsonOf(stringOf(choices) ?? ""),
  });
  return answers(result, [[asked, result.text.replace(ANSWER, "")]]);
}
