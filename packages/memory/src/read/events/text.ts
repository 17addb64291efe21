import { counted, details, localTime, oneLine } from "../../core/text/format.js";
import { type Display, isFiltered, newest, recalled } from "../../core/text/passage.js";
import type { Outcome } from "../digests/outcome-schema.js";
import { outcomeText } from "../digests/outcome-text.js";
import { isRulingType } from "./knowledge.js";
import { type EventsOptions, eventFilters, eventsOptions } from "./options.js";
import type { TimelineEvent } from "./schemas.js";

/** One event of a list or a stream. */
export function eventLine(event: TimelineEvent, { style, columns }: Display): string {
  const said = [event.summary, event.description, event.display, event.url].find(
    (each) => typeof each === "string",
  );
  const labels = details(event.type, event.project, event.provider, event.event_id);
  if (isRulingType(event.type)) {
    const [first, ...rest] = [
      oneLine(said ?? event.type, 300),
      ...rulingLines(event),
      style.dim(oneLine(labels, 200)),
    ];
    return [`${localTime(event.timestamp).padEnd(16)}  ${first}`, ...rest].join(`\n${" ".repeat(18)}`);
  }
  return `${localTime(event.timestamp).padEnd(16)}  ${oneLine(said ?? event.type, Math.min(Math.max(columns - 18, 40), 160))}\n${" ".repeat(18)}${style.dim(oneLine(labels, 200))}`;
}

/** Why a decision or a rule was made, and what became of it. */
function rulingLines({
  summary = "",
  rationale,
  count,
  replaced_by,
  outcome,
  source,
}: TimelineEvent): string[] {
  const held = source !== "logged" && (outcome as Outcome | undefined);
  const fate = details(
    Number(count) > 1 && `said ${count} times`,
    typeof replaced_by === "string" && `replaced by ${replaced_by}`,
    held && held.status !== "unknown" && outcomeText(held),
  );
  const why =
    typeof rationale === "string" && !summary.includes(rationale) && `Why: ${oneLine(rationale, 240)}`;
  return [why, oneLine(fate, 240)].flatMap((line) => line || []);
}

export function eventsText(
  events: readonly TimelineEvent[],
  display: Display,
  options: EventsOptions,
): string {
  const [first] = events;
  if (!first) {
    const body = isFiltered(options, eventFilters) ? ["None fits the filters."] : [];
    return recalled(display, { heading: "No events", body });
  }
  const isAtLimit = events.length === (options.limit ?? eventsOptions.limit.default);
  return recalled(display, {
    heading: newest(counted(events.length, "event"), isAtLimit, display),
    body: events.map((event) => eventLine(event, display)),
    next: ["Open one", `backtrail://event/${encodeURIComponent(first.event_id)}`],
  });
}
