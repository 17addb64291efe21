import { BacktrailError, parseRef } from "@backtrail/schema";
import { EventCatalog, type EventQuery } from "@backtrail/store/internal";
import { checkFilters } from "../../core/options/filters.js";
import { commaList } from "../../core/options/values.js";
import type { View } from "../../core/workspace.js";
import { findTarget } from "../sessions/resolve.js";
import { loggedEntry, oldestFirst, type TimelineItem } from "./entries.js";
import { type EventsOptions, eventsOptions } from "./options.js";
import type { TimelineEvent } from "./schemas.js";
import { Timeline } from "./timeline.js";

export function listEvents(view: View, options: EventsOptions): TimelineEvent[] {
  const timeline = new Timeline(view);
  return findEntries(view, timeline, options).map((entry) => timeline.read(entry));
}

/** Newest first. */
export function findEntries(view: View, timeline: Timeline, options: EventsOptions): TimelineItem[] {
  const { session, thread } = options;
  const limit = options.limit ?? (thread ? Infinity : eventsOptions.limit.default);
  const query: EventQuery = {
    ...checkFilters(view.settings, options),
    types: commaList("type", options.type),
    // A session may be known only by its events.
    sessionId: session && (findTarget(view, session)?.session.sessionId ?? session),
  };
  if (!thread) return newestEntries(view, timeline, query, limit);
  return newestOf(within(view, threadOf(view, timeline, thread), query), limit);
}

function within({ snapshot: { events } }: View, entries: TimelineItem[], query: EventQuery): TimelineItem[] {
  const { types, since, before, ...scope } = query;
  const fitting = entries.filter((entry) => fits(entry, query));
  if (Object.values(scope).every((value) => value === undefined)) return fitting;
  const parts = new Set(events.logged(scope).map(({ part }) => part));
  const sessions = new Set(events.sessions(scope).map(({ id }) => id));
  return fitting.filter(({ logged, session }) =>
    logged ? parts.has(logged.part) : session && sessions.has(session.id),
  );
}

export function newestEntries(
  { snapshot }: View,
  timeline: Timeline,
  query: EventQuery,
  limit: number,
): TimelineItem[] {
  let found = snapshot.events.logged(query, limit).map(loggedEntry);
  // The ends of sessions and sub-agents are in no table, so they cannot narrow the sessions down.
  const wantsEnds = query.types?.some((type) => type.startsWith("milestone") || type.endsWith("*"));
  for (const { id, lastAt } of snapshot.events.sessions({
    ...query,
    types: wantsEnds ? undefined : query.types,
  })) {
    if (found.length >= limit) {
      found = newestOf(found, limit);
      if ((lastAt ?? 0) < (found.at(-1)?.time ?? 0)) break;
    }
    const session = snapshot.sessions.get(id);
    for (const entry of session ? timeline.entriesOf(session) : [])
      if (!entry.logged && fits(entry, query)) found.push(entry);
  }
  return newestOf(found, limit);
}

function newestOf(entries: TimelineItem[], limit: number): TimelineItem[] {
  return entries.sort((a, b) => oldestFirst(b, a)).slice(0, limit);
}

function fits({ type, time }: TimelineItem, { types, since, before }: EventQuery): boolean {
  if (types && !EventCatalog.isOfTypes(type, types)) return false;
  if (since === undefined && before === undefined) return true;
  return time !== null && time >= (since ?? -Infinity) && time < (before ?? Infinity);
}

export function findEvent(timeline: Timeline, idOrRef: string): TimelineItem {
  const ref = parseRef(idOrRef);
  const eventId = ref?.type === "event" ? ref.eventId : idOrRef;
  const entry = timeline.find(eventId);
  if (!entry) throw new BacktrailError("event_not_found", `Event not found: ${eventId}. Check the ref.`);
  return entry;
}

function threadOf({ snapshot }: View, timeline: Timeline, idOrRef: string): TimelineItem[] {
  const start = findEvent(timeline, idOrRef);
  const walk = (next: (entry: TimelineItem) => (TimelineItem | undefined)[]) => {
    const reached = new Map([[start.eventId, start]]);
    for (const entry of reached.values())
      for (const each of next(entry)) if (each && !reached.has(each.eventId)) reached.set(each.eventId, each);
    return reached;
  };
  const causesOf = (entry: TimelineItem) => {
    const own = entry.logged && snapshot.turns.event(entry.logged.part);
    const named = [own?.parent_event_id ?? entry.parentId, own?.resolves, ...(own?.related_ids ?? [])];
    return named.filter((id) => typeof id === "string");
  };
  const before = walk((entry) =>
    causesOf(entry).map(
      (id) => timeline.around(entry).find((each) => each.eventId === id) ?? timeline.find(id),
    ),
  );
  const after = walk((entry) => [
    ...timeline
      .around(entry)
      .filter((each) => each.parentId === entry.eventId && causesOf(each).includes(entry.eventId)),
    ...snapshot.events.followersOf(entry.eventId).map((logged) => timeline.placed(loggedEntry(logged))),
  ]);
  return [...new Map([...before, ...after]).values()];
}
