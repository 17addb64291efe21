import { questionsIn } from "@backtrail/activity";
import type { Part } from "@backtrail/schema";
import { jsonOf, objectOf, stringOf } from "../parsing/fields.js";
import type { PartOf } from "../parsing/parts.js";
import { answers, rejection } from "../parsing/responses.js";

/** A call's result, followed by what the user said in it. */
export function withResponses(call: PartOf<"toolCall">, result: PartOf<"toolResult">): Part[] {
  if (call.name === "ask_user") {
    const given = objectOf(objectOf(jsonOf(result.text)).answers);
    return answers(
      result,
      questionsIn(call.input).map((question, at) => [question, stringOf(given[at])]),
    );
  }
  if (call.name !== "exit_plan_mode" || !result.text.startsWith("Plan rejected.")) return [result];
  const [text = ""] = result.text.split("\n\nThe plan is stored at", 1);
  return rejection({ ...result, text }, /User feedback:/);
}
