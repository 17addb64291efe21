import type { SessionRecord } from "../catalog/sessions.js";
import type { EventQuery } from "./catalog.js";
import { isOfTypes } from "./identity.js";
import {
  type Catalogs,
  loggedEntriesOf,
  loggedEntry,
  mayNameEnds,
  oldestFirst,
  sessionEndedBy,
  type TimelineItem,
  timelineItemsOf,
} from "./session-timeline.js";

/** Puts the events of logs and transcripts in one order, each once. */
export class Timeline {
  readonly #catalogs: Catalogs;
  readonly #sessions = new Map<string, Map<string, TimelineItem>>();
  #knownSuccessors: Map<string, string> | undefined;

  constructor(catalogs: Catalogs) {
    this.#catalogs = catalogs;
  }

  /** A session's events, oldest first. */
  entriesOf(session: SessionRecord): TimelineItem[] {
    return this.#current(this.#allOf(session));
  }

  /** Leaves out the earlier versions of a commit, and the repeats of a pull request, where the list has the last. */
  #current(entries: TimelineItem[]): TimelineItem[] {
    const successors = this.#successors;
    const ids = new Set(entries.map(({ eventId }) => eventId));
    return entries.filter(({ eventId }) => !ids.has(successors.get(eventId) ?? ""));
  }

  get #successors(): Map<string, string> {
    this.#knownSuccessors ??= this.#catalogs.events.successors();
    return this.#knownSuccessors;
  }

  #allOf(session: SessionRecord): TimelineItem[] {
    return [...this.#byId(session.sessionId, session).values()];
  }

  /** The events of the session in which one happened, oldest first. */
  #around({ session, logged }: TimelineItem): TimelineItem[] {
    const sessionId = session?.sessionId ?? logged?.sessionId;
    return sessionId ? [...this.#byId(sessionId, session).values()] : [];
  }

  /** By the id that a log gave it, or that its transcript does. */
  find(eventId: string): TimelineItem | undefined {
    const { events, sessions } = this.#catalogs;
    const logged = events.find(eventId);
    if (logged) return this.placed(loggedEntry(logged));
    const session =
      sessions.byId(sessionEndedBy(eventId) ?? "") ?? sessions.get(events.sessionOfAction(eventId) ?? 0);
    return (
      session &&
      this.#allOf(session).find((each) => each.eventId === eventId || each.action?.eventId === eventId)
    );
  }

  /** A logged event with its session, its counterpart and its parent. */
  placed(entry: TimelineItem): TimelineItem {
    const sessionId = entry.session ? undefined : entry.logged?.sessionId;
    return (sessionId && this.#byId(sessionId).get(entry.eventId)) || entry;
  }

  /** The newest events that fit, newest first. */
  newest(query: EventQuery, limit: number): TimelineItem[] {
    const found = this.#catalogs.events.logged(query, limit + this.#successors.size).map(loggedEntry);
    // The ends of sessions and sub-agents are in no table, so they cannot narrow the sessions down.
    const wantsEnds = query.types && mayNameEnds(query.types);
    for (const { id, lastAt } of this.#catalogs.events.sessions({
      ...query,
      types: wantsEnds ? undefined : query.types,
    })) {
      const later = found.length < limit ? [] : found.filter(({ time }) => (time ?? 0) > (lastAt ?? 0));
      if (later.length >= limit && this.#current(later).length >= limit) break;
      const session = this.#catalogs.sessions.get(id);
      for (const entry of session ? this.#allOf(session) : [])
        if (!entry.logged && fits(entry, query)) found.push(entry);
    }
    return newestOf(this.#current(found), limit);
  }

  /** The events that led to one and followed from it, and that fit, newest first. */
  thread(start: TimelineItem, query: EventQuery, limit: number): TimelineItem[] {
    const walk = (next: (entry: TimelineItem) => (TimelineItem | undefined)[]) => {
      const reached = new Map([[start.eventId, start]]);
      for (const entry of reached.values())
        for (const each of next(entry))
          if (each && !reached.has(each.eventId)) reached.set(each.eventId, each);
      return reached;
    };
    const causesOf = (entry: TimelineItem) => {
      const own = entry.logged && this.#catalogs.turns.event(entry.logged.part);
      const named = [own?.parent_event_id ?? entry.parentId, own?.resolves, ...(own?.related_ids ?? [])];
      return named.filter((id) => typeof id === "string");
    };
    const before = walk((entry) =>
      causesOf(entry).map((id) => this.#around(entry).find((each) => each.eventId === id) ?? this.find(id)),
    );
    const after = walk((entry) => [
      ...this.#around(entry).filter(
        (each) => each.parentId === entry.eventId && causesOf(each).includes(entry.eventId),
      ),
      ...this.#catalogs.events.followersOf(entry.eventId).map((logged) => this.placed(loggedEntry(logged))),
    ]);
    return newestOf(this.#within([...new Map([...before, ...after]).values()], query), limit);
  }

  #within(entries: TimelineItem[], query: EventQuery): TimelineItem[] {
    const { events } = this.#catalogs;
    const { types, since, before, ...scope } = query;
    const fitting = entries.filter((entry) => fits(entry, query));
    if (Object.values(scope).every((value) => value === undefined)) return fitting;
    const parts = new Set(events.logged(scope).map(({ part }) => part));
    const sessions = new Set(Array.from(events.sessions(scope), ({ id }) => id));
    return fitting.filter(({ logged, session }) =>
      logged ? parts.has(logged.part) : session && sessions.has(session.id),
    );
  }

  #byId(sessionId: string, known?: SessionRecord): Map<string, TimelineItem> {
    let entries = this.#sessions.get(sessionId);
    if (!entries) {
      const session = known ?? this.#catalogs.sessions.byId(sessionId);
      const all = session
        ? timelineItemsOf(this.#catalogs, session)
        : loggedEntriesOf(this.#catalogs, sessionId);
      entries = new Map(all.map((entry) => [entry.eventId, entry]));
      this.#sessions.set(sessionId, entries);
    }
    return entries;
  }
}

function newestOf(entries: TimelineItem[], limit: number): TimelineItem[] {
  return entries.sort((a, b) => oldestFirst(b, a)).slice(0, limit);
}

function fits({ type, time }: TimelineItem, { types, since, before }: EventQuery): boolean {
  if (types && !isOfTypes(type, types)) return false;
  if (since === undefined && before === undefined) return true;
  return time !== null && time >= (since ?? -Infinity) && time < (before ?? Infinity);
}
