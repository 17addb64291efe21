import { BacktrailError, parseRef } from "@backtrail/schema";
import type { RulingRecord, TimelineItem } from "@backtrail/store";
import { checkFilters } from "../../core/options/filters.js";
import { commaList } from "../../core/options/values.js";
import type { View } from "../../core/workspace.js";
import { findTarget } from "../sessions/resolve.js";
import { distinctRulings, isRulingType } from "./knowledge.js";
import { type EventsOptions, eventsOptions } from "./options.js";
import { readEvent } from "./read-event.js";
import type { TimelineEvent } from "./schemas.js";

export function listEvents(view: View, options: EventsOptions): TimelineEvent[] {
  return findEntries(view, options).map((entry) => readEvent(view, entry));
}

/** Newest first. */
export function findEntries(view: View, options: EventsOptions): TimelineItem[] {
  const { session, thread } = options;
  const limit = options.limit ?? (thread ? Infinity : eventsOptions.limit.default);
  const query = {
    ...checkFilters(view.settings, options),
    types: commaList("type", options.type),
    // A session may be known only by its events.
    sessionId: session && (findTarget(view, session)?.session.sessionId ?? session),
  };
  const { timeline } = view.snapshot;
  if (thread) return timeline.thread(findEvent(view, thread), query, limit);
  const others = timeline.newest(query, limit);
  // Decisions and rules repeat what transcripts and wrap-ups say, so they are listed only when asked for.
  if (!query.types?.some(isRulingType))
    return others.filter(({ type, eventId }) => !isRulingType(type) || view.snapshot.rulings.find(eventId));
  return [
    ...distinctRulings(view, query, limit).map(entryOf),
    ...others.filter(({ type }) => !isRulingType(type)),
  ]
    .sort((a, b) => (b.time ?? 0) - (a.time ?? 0))
    .slice(0, limit);
}

function entryOf(ruling: RulingRecord): TimelineItem {
  return { eventId: ruling.event.event_id, type: ruling.event.type, time: ruling.time, ruling, order: 0 };
}

export function findEvent({ snapshot }: View, idOrRef: string): TimelineItem {
  const ref = parseRef(idOrRef);
  const eventId = ref?.type === "event" ? ref.eventId : idOrRef;
  const ruling = snapshot.rulings.find(eventId);
  const entry = ruling ? entryOf(ruling) : snapshot.timeline.find(eventId);
  if (!entry) throw new BacktrailError("event_not_found", `Event not found: ${eventId}. Check the ref.`);
  return entry;
}
