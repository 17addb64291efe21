import type { Part } from "@backtrail/schema";
import { topicOf } from "../talk/topics.js";

/** What a session is doing once it has had a prompt or a plan. "Go on" and "make a PR" leave that as it was. */
export function taskAfter(doing: string, said: string | Part): string {
  const part: Part = typeof said === "string" ? { type: "prompt", author: "human", text: said } : said;
  const { plan, request, errand } = topicOf(part);
  return plan ?? request ?? (doing || errand) ?? "";
}
