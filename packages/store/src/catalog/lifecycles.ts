import { PAUSE_MS } from "@backtrail/activity";
import type { EventCatalog } from "../events/catalog.js";
import type { SessionCatalog, SessionRecord } from "./sessions.js";

/** The states that a session can be in. */
export const STATES = ["new", "active", "completed", "archived"] as const;
type State = (typeof STATES)[number];

/** A session that has not been written for this long has ended, whatever its last record shows. */
export const IDLE_MS = PAUSE_MS;
/** An agent that archives its own session still finishes its turn. */
const LAST_WORDS_MS = 5 * 60_000;

interface Marks {
  tags: Set<string>;
  archivings: { archived: boolean; time: number }[];
}

/** A tag as it is stored and compared. */
export function tagName(given: string): string {
  return given.trim().normalize().toLowerCase();
}

function isBusy({ status }: SessionRecord): boolean {
  return status === "processing" || status === "thinking" || status === "tool_use";
}

function stateInTranscript(session: SessionRecord): State {
  if (session.turnCount === 0) return "new";
  return isBusy(session) && Date.now() - session.modifiedAt <= IDLE_MS ? "active" : "completed";
}

/** Works out states and tags, from transcripts and from the events that `tag` and `archive` log. */
export class Lifecycles {
  readonly #marks = new Map<string, Marks>();
  readonly #sessions: SessionCatalog;

  constructor(sessions: SessionCatalog, events: EventCatalog) {
    this.#sessions = sessions;
    for (const event of events.ofTypes(["session_tag", "session_archive"])) {
      const marks: Marks = this.#marks.get(event.session_id ?? "") ?? { tags: new Set(), archivings: [] };
      this.#marks.set(event.session_id ?? "", marks);
      const names = (value: unknown) => [value].flat().filter((each) => typeof each === "string");
      for (const name of names(event.added)) marks.tags.add(tagName(name));
      for (const name of names(event.removed)) marks.tags.delete(tagName(name));
      if (typeof event.archived === "boolean")
        marks.archivings.push({ archived: event.archived, time: Date.parse(event.timestamp ?? "") || 0 });
    }
  }

  of(session: SessionRecord): { state: State; tags: string[] } {
    const marks = this.#marks.get(session.sessionId);
    const last = marks?.archivings.at(-1);
    const isArchived = last?.archived && (session.lastAt ?? 0) < last.time + LAST_WORDS_MS;
    return {
      state: isArchived ? "archived" : stateInTranscript(session),
      tags: [...(marks?.tags ?? [])].sort(),
    };
  }

  /** Its state, were it not archived. */
  unarchivedStateOf(session: SessionRecord): State {
    return stateInTranscript(session);
  }

  /** What it is doing, or `idle` when it was left in the middle of that. */
  statusOf(session: SessionRecord): string {
    return isBusy(session) && Date.now() - session.modifiedAt > IDLE_MS ? "idle" : session.status;
  }

  /** Each state that it has entered, oldest first. */
  transitionsOf(session: SessionRecord): { state: State; time: number }[] {
    const { startedAt, lastAt } = session;
    if (startedAt === null) return [];
    const now = stateInTranscript(session);
    const steps: [State, number][] = [["new", startedAt]];
    if (now !== "new") steps.push(["active", startedAt]);
    for (const [from, to] of session.pauses ?? []) steps.push(["completed", from], ["active", to]);
    if (now === "completed") steps.push(["completed", lastAt ?? startedAt]);
    for (const { archived, time } of this.#marks.get(session.sessionId)?.archivings ?? []) {
      const isBeforeLastWords = archived && time < (lastAt ?? 0) && (lastAt ?? 0) < time + LAST_WORDS_MS;
      steps.push([archived ? "archived" : "completed", isBeforeLastWords ? (lastAt ?? time) : time]);
    }
    return steps
      .sort((a, b) => a[1] - b[1])
      .filter(([state], at) => state !== steps[at - 1]?.[0])
      .map(([state, time]) => ({ state, time }));
  }

  /** The ids of the sessions that have one of these tags, and are in one of these states. */
  select(wanted: { tags?: readonly string[]; states?: readonly string[] }): string[] {
    const { states } = wanted;
    const tags = wanted.tags?.map(tagName);
    const onlyMarked = tags !== undefined || states?.every((state) => state === "archived");
    return this.#sessions
      .list({ limit: Infinity, sessionIds: onlyMarked ? [...this.#marks.keys()] : undefined })
      .filter((session) => {
        const own = this.of(session);
        return (
          (states?.includes(own.state) ?? true) && (tags?.some((name) => own.tags.includes(name)) ?? true)
        );
      })
      .map(({ sessionId }) => sessionId);
  }
}
