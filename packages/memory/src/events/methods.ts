import type { Core } from "../core.js";
import { printableDeep } from "../parts/text.js";
import { type EventsOptions, listEvents } from "./list.js";
import type { SessionMarks, TimelineEvent } from "./schemas.js";

/** The timeline, and the marks that a user puts on sessions. */
export interface EventsMethods {
  /** Yields the latest events (10 unless `limit` says), oldest first, and then each new one, until `signal` aborts. It refreshes every second. */
  events(options: EventsOptions & { follow: true; signal?: AbortSignal }): AsyncIterable<TimelineEvent>;
  /** Lists what hooks, notes and imports logged and what transcripts show, each once, newest first. */
  events(options?: EventsOptions & { follow?: false }): Promise<TimelineEvent[]>;
  /** Adds tags to a session, or with `remove` takes them off. */
  tag(
    session: string,
    tags: string | readonly string[],
    options?: { remove?: boolean },
  ): Promise<SessionMarks>;
  /** Marks a session as archived until it is resumed, or with `undo` takes the mark off. Nothing is hidden or deleted. */
  archive(session: string, options?: { undo?: boolean }): Promise<SessionMarks>;
}

export function eventsMethods(core: Core): EventsMethods {
  async function* follow(options: EventsOptions) {
    yield* (await import("./follow.js")).followEvents(core, options);
  }
  const list = async (options: EventsOptions) =>
    printableDeep((await core.readable()).read((view) => listEvents(view, options)));
  return {
    events: ((options: EventsOptions & { follow?: boolean } = {}) =>
      options.follow ? follow(options) : list(options)) as EventsMethods["events"],
    tag: async (session, tags, options = {}) =>
      (await import("../sessions/marks.js")).tag(core, session, tags, options),
    archive: async (session, options = {}) =>
      (await import("../sessions/marks.js")).archive(core, session, options),
  };
}
