import type { Part } from "@backtrail/schema";
import { type Media, prompts } from "../parsing/parts.js";
import { plans } from "../parsing/plans.js";
import { joinLines, tagContent, unescapeXml, withoutSpans } from "../parsing/text.js";

/** The sender of a message that the app wrote in the user's place, on a timer or for another thread. */
export const AUTOMATION = "automation";

const REQUEST = /^## My request(?: for Codex)?:/m;
/** How the context starts that an IDE or the app puts before the request. */
const CONTEXT = /^\s*(?:# [^\n]*:\r?\n|<[a-z_-]+[ >])/;
/** In that context, what the user wrote beside a line of a diff or an element of a page. */
const COMMENT = /^Comment:\r?\n(.*?)(?=\n##? |\n<in-app-browser-context|(?!.))/gms;
const HANDOVER = /^(?:PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below[^\n]*)\r?\n/;

/** Sorts a message that Codex shows as the user's into what they typed and what was sent for them. */
export function typedPrompt(message: string, media: readonly Media[]): Part[] {
  const request = CONTEXT.test(message) ? REQUEST.exec(message) : null;
  if (!request) return requestParts(message, media);
  const comments = Array.from(message.slice(0, request.index).matchAll(COMMENT), ([, text]) => text?.trim());
  const parts = requestParts(
    joinLines([...comments, message.slice(request.index + request[0].length).trim()]),
    media,
  );
  // A file that is sent without a word still opens a turn.
  return parts.length > 0 ? parts : prompts("", "human", ["document"]);
}

function requestParts(request: string, media: readonly Media[]): Part[] {
  const text = withoutSpans(request, "<in-app-browser-context", "</in-app-browser-context>").trim();
  const lead = HANDOVER.exec(text);
  if (lead) return plans(text.slice(lead[0].length), { isApproved: true });
  if (text.startsWith("<realtime_delegation>")) return prompts(elementText(text, "input"), "human");
  const sent = automatedText(text);
  return sent ? [{ type: "agentMessage", text: sent, sender: AUTOMATION }] : prompts(text, "human", media);
}

function automatedText(text: string): string {
  if (text.startsWith("<heartbeat>")) return elementText(text, "instructions");
  if (text.startsWith("<codex_delegation>")) return elementText(text, "input");
  return /^Automation: .*\nAutomation ID: /.test(text) ? text : "";
}

/** A thread's goal as a list of one, or none when it is blank. */
export function goal(objective: string | undefined): Part[] {
  const text = objective?.trim();
  return text ? [{ type: "prompt", text, author: "human", form: "goal" }] : [];
}

/** The goal that Codex restates to the model at the start of a turn, if `text` is that. */
export function restatedGoal(text: string): Part[] {
  if (!/^\s*<(?:codex_internal_context source="goal"|goal_context)>/.test(text)) return [];
  return goal(elementText(text, "objective") || elementText(text, "untrusted_objective"));
}

function elementText(xml: string, tag: string): string {
  return unescapeXml(tagContent(xml, tag) ?? "").trim();
}
