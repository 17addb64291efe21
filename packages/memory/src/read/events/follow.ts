import { setTimeout } from "node:timers/promises";
import type { Core } from "../../core/core.js";
import { findEntries } from "./list.js";
import type { EventsOptions } from "./options.js";
import { readEvent } from "./read-event.js";
import type { TimelineEvent } from "./schemas.js";

const POLL_MS = 1000;
/** An event can reach the index after later ones, so each look goes back this many. */
const LOOK_BACK = 500;
const OPENING_EVENTS = 10;

/** The latest events, oldest first, and then each new one. It ends when `signal` aborts. */
export async function* followEvents(
  core: Core,
  { signal, ...options }: EventsOptions,
): AsyncGenerator<TimelineEvent> {
  let seen: Set<string> | undefined;
  let token: unknown;
  while (!signal?.aborted) {
    await core.write("quick", { signal }).catch((error) => {
      if (!signal?.aborted) throw error;
    });
    yield* (await core.readable()).read((view) => {
      const latest = view.snapshot.note("refresh");
      if (seen && latest === token) return [];
      token = latest;
      const opening = seen
        ? undefined
        : findEntries(view, { ...options, limit: options.limit ?? OPENING_EVENTS });
      const entries = findEntries(view, { ...options, limit: LOOK_BACK });
      // A hook and the transcript may name one event differently.
      const ids = (entry: (typeof entries)[number]) => [
        entry.eventId,
        entry.logged?.counterpartId ?? entry.eventId,
      ];
      const fresh = opening ?? entries.filter((entry) => !ids(entry).some((id) => seen?.has(id)));
      seen = new Set(entries.flatMap(ids));
      return fresh.reverse().map((entry) => readEvent(view, entry));
    });
    await setTimeout(POLL_MS, undefined, { signal }).catch(() => {});
  }
}
