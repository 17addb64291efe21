import type { Part } from "@backtrail/schema";
import { stringOf } from "./fields.js";
import type { PartOf } from "./parts.js";

type Plan = PartOf<"plan">;

const PLAN_TOOL = /^exit_?(?:plan|spec)_?mode$/i;
/** Headings that any plan may have, and that say nothing of this one. */
const STOCK_HEADING =
  /^(?:(?:the |proposed |implementation )?plan|context|summary|overview|background|goals?|problem|steps|changes):?$/i;

/** A plan as a list of one, or none when it is blank. */
export function plans(markdown: unknown, state: Pick<Plan, "isApproved" | "callId" | "plannedIn">): Plan[] {
  const text = stringOf(markdown)?.trim().toWellFormed();
  if (!text) return [];
  const sections = sectionsOf(text);
  const first = sections.find(({ level }) => level > 0);
  const heading = first && !STOCK_HEADING.test(first.heading) ? first.heading : "";
  return [{ type: "plan", text, heading, sections, ...state }];
}

/** A call, followed by the plan if it puts one before the user. The plan's text is then not the call's as well. */
export function withPlan(call: PartOf<"toolCall">): Part[] {
  if (!PLAN_TOOL.test(call.name)) return [call];
  const proposed = plans(call.input.plan ?? call.input.summary, { isApproved: false, callId: call.callId });
  return proposed.length > 0 ? [{ ...call, text: "" }, ...proposed] : [call];
}

function sectionsOf(markdown: string): Plan["sections"] {
  let section = { heading: "", level: 0, text: "" };
  const sections = [section];
  let fence: string | undefined;
  for (const line of markdown.split(/\r?\n/)) {
    const marks = /^\s*(`{3,}|~{3,})/.exec(line)?.[1];
    if (fence === undefined) fence = marks;
    else if (marks?.startsWith(fence)) fence = undefined;
    const level = fence === undefined ? /^(#{1,6})\s/.exec(line)?.[1]?.length : undefined;
    if (level === undefined) section.text += `${line}\n`;
    else {
      section = { heading: line.slice(level).trim(), level, text: "" };
      sections.push(section);
    }
  }
  return sections
    .map((each) => ({ ...each, text: each.text.trim() }))
    .filter(({ level, text }) => level > 0 || text !== "");
}
