import { ATTEMPTED_COMMIT } from "@backtrail/activity";
import { IDLE_MS } from "../catalog/lifecycles.js";
import type { SessionCatalog, SessionRecord } from "../catalog/sessions.js";
import type { TurnCatalog } from "../catalog/turns.js";
import type { ActionRecord, EventCatalog, LoggedEvent } from "./catalog.js";
import { isOfTypes } from "./identity.js";
import type { RulingRecord } from "./rulings.js";

/** What a timeline is read from. */
export interface Catalogs {
  sessions: SessionCatalog;
  turns: TurnCatalog;
  events: EventCatalog;
}

/** An event before its fields are read. It comes from a log, a transcript or both. */
export interface TimelineItem {
  eventId: string;
  type: string;
  time: number | null;
  session?: SessionRecord;
  logged?: LoggedEvent;
  action?: ActionRecord;
  ruling?: RulingRecord;
  /** The end of a sub-agent, or with null of the session. */
  endOf?: string | null;
  /** The session's event just before it. */
  parentId?: string;
  /** Orders the events of one instant. */
  order: number;
}

/** Events this close follow from one another. */
const CHAIN_MS = 60_000;

export function loggedEntry(logged: LoggedEvent): TimelineItem {
  return { eventId: logged.eventId, type: logged.type, time: logged.time, logged, order: logged.part };
}

/** At one instant, calls come before what was logged, and ends last. Which session was indexed first plays no part. */
export function oldestFirst(a: TimelineItem, b: TimelineItem): number {
  const apart = (a.time ?? 0) - (b.time ?? 0) || stageOf(a) - stageOf(b);
  if (apart !== 0) return apart;
  const [one = "", other = ""] = [a.session?.sessionId, b.session?.sessionId];
  return a.logged || one === other ? a.order - b.order : one < other ? -1 : 1;
}

function stageOf({ logged, action }: TimelineItem): number {
  return logged ? 1 : action ? 0 : 2;
}

/** The session that an id of the form `end-<session>[:<agent>]` names. */
export function sessionEndedBy(eventId: string): string | undefined {
  return /^end-([^:]+)/.exec(eventId)?.[1];
}

/** Every event of a session, each once, oldest first. */
export function timelineItemsOf(catalogs: Catalogs, session: SessionRecord): TimelineItem[] {
  const { events } = catalogs;
  const actions = new Map(events.actions(session.id).map((action) => [action.eventId, action]));
  const logged = events.loggedIn(session.sessionId).map((each) => ({
    ...loggedEntry(each),
    action: actions.get(each.counterpartId ?? ""),
    endOf: endedBy(catalogs, each),
  }));
  for (const { action } of logged) if (action) actions.delete(action.eventId);
  const derived = [...actions.values()]
    .filter(({ type }) => type !== ATTEMPTED_COMMIT)
    .map((action, order) => ({ ...action, action, order }));
  const entries: TimelineItem[] = [...logged, ...derived, ...endsOf(catalogs, session, logged)];
  for (const entry of entries) entry.session = session;
  return chained(entries);
}

/** The events of a session that has no transcript, oldest first. */
export function loggedEntriesOf(catalogs: Catalogs, sessionId: string): TimelineItem[] {
  return chained(catalogs.events.loggedIn(sessionId).map(loggedEntry));
}

/** Sorts one session's events, and gives each its parent. */
function chained(entries: TimelineItem[]): TimelineItem[] {
  let last: TimelineItem | undefined;
  let search: TimelineItem | undefined;
  for (const entry of entries.sort(oldestFirst)) {
    const previous = entry.type === "search_result" ? search : last;
    if (previous?.time && entry.time && entry.time - previous.time <= CHAIN_MS)
      entry.parentId = previous.eventId;
    if (entry.type === "research_search") search = entry;
    if (entry.type !== "search_result") last = entry;
  }
  return entries;
}

const SESSION_END = "milestone_session_end_unknown";

/** Whether these types or families take in the end of a session or of a sub-agent that no hook has logged. */
export function mayNameEnds(names: readonly string[]): boolean {
  const agentEnd = "milestone_agent_";
  return (
    [SESSION_END, agentEnd].some((type) => isOfTypes(type, names)) ||
    names.some((name) => name.startsWith(agentEnd))
  );
}

/** What a hook's event says has ended: a sub-agent, or with null the session. */
function endedBy(catalogs: Catalogs, { type, part }: LoggedEvent): string | null | undefined {
  if (type.startsWith("milestone_session_end")) return null;
  const agentId = type.startsWith("milestone_agent_") ? catalogs.turns.event(part)?.agent_id : undefined;
  return typeof agentId === "string" ? agentId : undefined;
}

/** A transcript records no ends. They are told from where it stops, unless a hook has logged them. */
function endsOf(catalogs: Catalogs, session: SessionRecord, logged: readonly TimelineItem[]): TimelineItem[] {
  const isQuiet = Date.now() - session.modifiedAt > IDLE_MS;
  const end = (endOf: string | null, type: string, time: number | null): TimelineItem => ({
    eventId: `end-${session.sessionId}${endOf === null ? "" : `:${endOf}`}`,
    type,
    time,
    endOf,
    order: Number.MAX_SAFE_INTEGER - Number(endOf !== null),
  });
  const reported = logged.filter(({ type }) => type.startsWith("milestone_agent_"));
  const named = new Set(reported.map((each) => each.endOf));
  const isNear = (entry: TimelineItem, time: number | null) =>
    Math.abs((entry.time ?? 0) - (time ?? 0)) < CHAIN_MS;
  const agents = catalogs.events.agentEnds(session.id);
  const threads = agents.length > 0 ? catalogs.sessions.facts(session.id).threads : undefined;
  const ends = agents.flatMap(({ agentId, time }) => {
    const { agentType = "unknown", status, agentStatus } = threads?.get(agentId) ?? {};
    const isLogged =
      named.has(agentId) || (named.has(undefined) && reported.some((each) => isNear(each, time)));
    const hasEnded = isQuiet || status === "completed" || agentStatus === "completed";
    return hasEnded && !isLogged ? end(agentId, `milestone_agent_${agentType}`, time) : [];
  });
  const isEndLogged = logged.some(
    ({ endOf, time }) => endOf === null && (time ?? 0) > (session.lastAt ?? 0) - CHAIN_MS,
  );
  return isQuiet && !isEndLogged ? [...ends, end(null, SESSION_END, session.lastAt)] : ends;
}
