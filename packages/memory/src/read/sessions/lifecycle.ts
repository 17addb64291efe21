import type { SessionRecord } from "@backtrail/store";
import { commaList } from "../../core/options/values.js";
import type { View } from "../../core/workspace.js";
import type { MarkFilters, STATES } from "./options.js";

export type State = (typeof STATES)[number];

/** A session that has not been written for this long has ended, whatever its last record shows. */
export const IDLE_MS = 30 * 60_000;
/** An agent that archives its own session still finishes its turn. */
const LAST_WORDS_MS = 5 * 60_000;

interface Marks {
  tags: Set<string>;
  archivings: { archived: boolean; time: number }[];
}

export function tagName(given: string): string {
  return given.trim().normalize().toLowerCase();
}

export function isBusy({ status }: SessionRecord): boolean {
  return status === "processing" || status === "thinking" || status === "tool_use";
}

export function stateInTranscript(session: SessionRecord): State {
  if (session.turnCount === 0) return "new";
  return isBusy(session) && Date.now() - session.modifiedAt <= IDLE_MS ? "active" : "completed";
}

/** Works out states and tags, from transcripts and from the events that `tag` and `archive` log. */
export class Lifecycles {
  readonly #marks = new Map<string, Marks>();

  constructor(view: View) {
    for (const event of view.snapshot.events.ofTypes(["session_tag", "session_archive"])) {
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

  /** The ids of the sessions that the filters let through, or undefined when none is given. */
  static select(view: View, filters: MarkFilters): string[] | undefined {
    const tags = commaList("tag", filters.tag)?.map(tagName);
    const states = commaList("state", filters.state);
    if (!tags && !states) return undefined;
    const lifecycles = new Lifecycles(view);
    const onlyMarked = tags !== undefined || states?.every((state) => state === "archived");
    return view.snapshot.sessions
      .list({ limit: Infinity, sessionIds: onlyMarked ? [...lifecycles.#marks.keys()] : undefined })
      .filter((session) => {
        const own = lifecycles.of(session);
        return (
          (states?.includes(own.state) ?? true) && (tags?.some((name) => own.tags.includes(name)) ?? true)
        );
      })
      .map(({ sessionId }) => sessionId);
  }
}
