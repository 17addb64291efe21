// The client sends its own context and requests in the user's role. What was typed stands in `<user_query>`.

import type { Part } from "@backtrail/schema";
import { type Media, prompts } from "../parsing/parts.js";
import { tagContent, withoutGutter } from "../parsing/text.js";

const [OPEN, CLOSE] = ["<user_query>", "</user_query>"];
const TIME = /^\w+, (\w+ \d+, \d{4}),? (\d+:\d\d(?::\d\d)?\s*[AP]M) \(UTC(?:([+-])(\d\d?)(?::?(\d\d))?)?\)$/;
/** The client's own tags have two words or more, which tells them from the HTML that people type. */
const CONTEXT = /<([a-z]+(?:[_-][a-z]+)+|rules|timestamp)(?:\s[^<>]*)?>[\s\S]*?<\/\1>/y;
const SELECTION = /<(code_selection|terminal_selection)\b[^<>]*? path="([^"]*)"[^<>]*>\n?([\s\S]*?)<\/\1>/g;
const GUTTER = /^ *(?:L)?(\d+)[|:]/;
/** What the client asks of the model when a background task has ended. */
const NUDGE = /^(?:Briefly inform the user about the task result|Perform any necessary follow-up actions)\b/;
/** What the Build button sends, after the plan's title. */
const BUILD = /(?:^|\n)Implement the plan as specified, it is attached for your reference\./;

/** The query, and the context around it. Context can quote the query's tags, so it is stepped over. */
function split(text: string): { query: string; context: string } {
  const lead = /\s*(?:\[(?:Image|File(?:: [^\]\n]*)?)\]\s*)*/y;
  let start = 0;
  for (;;) {
    lead.lastIndex = start;
    start += lead.exec(text)?.[0].length ?? 0;
    CONTEXT.lastIndex = start;
    if (text.startsWith(OPEN, start) || !CONTEXT.test(text)) break;
    start = CONTEXT.lastIndex;
  }
  const [open, close] = [text.indexOf(OPEN, start), text.lastIndexOf(CLOSE)];
  return open < 0 || close < open
    ? { query: text.slice(start), context: text.slice(0, start) }
    : { query: text.slice(open + OPEN.length, close), context: text.slice(0, open) + text.slice(close) };
}

/** When a message was sent, to the minute, as ISO 8601. Older clients do not say. */
export function sentAt(text: string): string | undefined {
  const stated = tagContent(split(text).context, "timestamp")?.trim() ?? "";
  const [, day, time = "", sign = "+", hours = "", minutes = "00"] = TIME.exec(stated) ?? [];
  const parsed = Date.parse(
    `${day} ${time.replace(/\s+/, " ")} GMT${sign}${hours.padStart(2, "0")}${minutes}`,
  );
  return day && !Number.isNaN(parsed) ? new Date(parsed).toISOString() : undefined;
}

/** The parts of a message in the user's role. */
export function userParts(text: string, author: "human" | "agent"): Part[] {
  const { query, context } = split(text);
  const notice = tagContent(context, "system_notification");
  const report = notice && (tagContent(notice, "task") ?? notice).trim();
  const notifications: Part[] = report ? [{ type: "notification", text: report }] : [];
  if (NUDGE.test(query.trim())) return notifications;
  // The button's orders to the model would be taken for the user's rules, and the attached plan is in the chat already.
  if (BUILD.test(query)) return prompts("Implement the plan.", author);
  const media = Array.from(
    context.matchAll(/^\[(Image|File)\b.*\]$/gm),
    ([, kind]): Media => (kind === "Image" ? "image" : "document"),
  );
  return [...notifications, ...prompts(query, author, media), ...selectionsIn(context)];
}

function selectionsIn(context: string): Part[] {
  const found = Array.from(context.matchAll(SELECTION), ([, , path = "", text = ""]) => ({
    type: "attachment" as const,
    path,
    text: withoutGutter(text.trimEnd(), GUTTER),
  }));
  // A selection in the terminal is attached twice, once as code.
  return found.filter(({ text }, at) => found.findLastIndex((other) => other.text === text) === at);
}
