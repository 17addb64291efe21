import type { TimelineEvent } from "@backtrail/memory";
import { counted, details, localTime, oneLine } from "@backtrail/memory/internal/text";
import type { Display } from "../args/command.js";
import { recalled } from "./recall.js";

export function eventLine(event: TimelineEvent, { style, columns }: Display): string {
  const said = [event.summary, event.description, event.display, event.url].find(
    (each) => typeof each === "string",
  );
  const labels = details(event.type, event.project, event.provider, event.event_id);
  return `${localTime(event.timestamp).padEnd(16)}  ${oneLine(said ?? event.type, Math.min(Math.max(columns - 18, 40), 160))}\n${" ".repeat(18)}${style.dim(oneLine(labels, 200))}`;
}

export function eventsText(
  events: readonly TimelineEvent[],
  display: Display,
  { isFiltered, isAtLimit }: { isFiltered: boolean; isAtLimit: boolean },
): string {
  const [newest] = events;
  if (!newest) return recalled(display, "No events", isFiltered ? ["None fits the filters."] : []);
  const count = counted(events.length, "event");
  const heading = isAtLimit ? `${count}, the newest. A higher --limit shows any others` : count;
  return recalled(
    display,
    heading,
    events.map((event) => eventLine(event, display)),
    ["Open one", `backtrail://event/${encodeURIComponent(newest.event_id)}`],
  );
}
