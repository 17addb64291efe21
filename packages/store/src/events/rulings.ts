import type { Ruling } from "@backtrail/activity";
import type { BacktrailEvent, Location } from "@backtrail/schema";
import { conditionFor } from "../catalog/session-filter.js";
import type { Database } from "../sqlite/database.js";
import type { EventQuery } from "./catalog.js";
import {
  ENDS_OF_RULINGS,
  LABELLED_EVENTS,
  SPOKEN_RULINGS,
  STANDING_RULINGS,
  STRUCK,
  WRAPUP,
} from "./selection.js";

/** A decision or a rule that a transcript holds, with the field of its turn that has its words. */
export type PlacedRuling = Ruling & Pick<Location, "field" | "callId">;

/** A decision or a rule, from a transcript, a wrap-up or a log. */
export interface RulingRecord {
  /** Its fields, but for those that follow from other rulings. */
  event: BacktrailEvent & { summary: string; source: string };
  /** Epoch milliseconds. */
  time: number | null;
  /** For one from a transcript, the part that has its words and the part that settled it. */
  place?: Pick<Location, "field" | "callId"> & { part: number; verdict: number };
}

type Labels = Record<"sessionId" | "provider" | "project" | "projectId" | "cwd", string | null>;
type Row = Labels & { eventId: string; time: number | null; json: string };

const LABELS = "eventId, time, sessionId, provider, project, projectId, directory AS cwd";

/** Reads the decisions and rules of one snapshot. */
export class RulingCatalog {
  readonly #database: Database;
  readonly #isOwn: (part: number) => boolean;

  /** @internal */
  constructor(database: Database, isOwn: (part: number) => boolean) {
    this.#database = database;
    this.#isOwn = isOwn;
  }

  /** Oldest first, without those that were struck, rewound, copied by a fork or said by a program. */
  list(query: Omit<EventQuery, "types">): RulingRecord[] {
    const { sql, values } = conditionFor(query);
    const since = query.since === undefined ? "" : `AND time >= ${Number(query.since)}`;
    const before = query.before === undefined ? "" : `AND time < ${Number(query.before)}`;
    return this.#where(`${sql} ${since} ${before}`, values);
  }

  /** Like {@link list}, with those too that were struck or rewound. `endedAt` says when, in epoch milliseconds. */
  lifetimes(query: Pick<EventQuery, "projects">): (RulingRecord & { endedAt?: number })[] {
    const { sql, values } = conditionFor(query);
    const ends = this.#database.all<{ eventId: string; time: number | null }>(ENDS_OF_RULINGS);
    const endOf = new Map(ends.map(({ eventId, time }) => [eventId, time ?? 0]));
    return this.#where(sql, values, true).map((each) => ({
      ...each,
      endedAt: endOf.get(each.event.event_id),
    }));
  }

  /** By its id. Undefined unless {@link list} would give it. */
  find(eventId: string): RulingRecord | undefined {
    const found = this.#where("eventId IN (?, ?)", [eventId, eventId.replace(/\.d\d+$/, "")]);
    return found.find(({ event }) => event.event_id === eventId);
  }

  /** The summaries of those from transcripts that were struck, each with its session. */
  struck(): { sessionId: string; summary: string }[] {
    return this.#database.all(
      `SELECT sessionId, json ->> 'summary' AS summary FROM rulings JOIN sessions ON session = sessions.id
       WHERE eventId IN (${STRUCK})`,
    );
  }

  /** For each part, which of these types of ruling it holds. */
  typesOf(
    parts: readonly { session: number; part: number }[],
    types: readonly string[],
  ): (string | undefined)[] {
    const sql = "SELECT type AS value FROM rulings WHERE session = ? AND part = ?";
    return parts.map(({ session, part }) =>
      this.#database.column<string>(sql, session, part).find((type) => types.includes(type)),
    );
  }

  #where(condition: string, values: Parameters<Database["all"]>[1][], withEnded = false): RulingRecord[] {
    const database = this.#database;
    const derived = database
      .all<Row & { part: number; verdict: number }>(
        `SELECT ${LABELS}, part, verdict, json FROM ${withEnded ? SPOKEN_RULINGS : STANDING_RULINGS} WHERE ${condition}`,
        ...values,
      )
      .filter(({ verdict }) => this.#isOwn(verdict))
      .map(({ part, verdict, ...row }): RulingRecord => {
        const { field, callId, ...ruling }: PlacedRuling = JSON.parse(row.json);
        return { ...recordOf(row, ruling), place: { field, callId, part, verdict } };
      });
    const struck = new Set(withEnded ? [] : database.column<string>(STRUCK));
    const logged = database
      .all<Row>(
        `SELECT ${LABELS}, (SELECT json FROM events WHERE part = labelled.part) AS json FROM ${LABELLED_EVENTS} AS labelled
         WHERE type IN ('decision', 'rule', '${WRAPUP}') AND ${condition}`,
        ...values,
      )
      .flatMap(recordsOfLogged)
      .filter(({ event }) => !struck.has(event.event_id));
    return [...derived, ...logged].sort(
      (a, b) => (a.time ?? 0) - (b.time ?? 0) || (a.event.event_id < b.event.event_id ? -1 : 1),
    );
  }
}

function recordOf(
  row: Row,
  fields: Pick<RulingRecord["event"], "type" | "summary" | "source">,
): RulingRecord {
  const { eventId, time, sessionId, provider, project, projectId, cwd } = row;
  const labels = Object.entries({ session_id: sessionId, provider, project, project_id: projectId, cwd });
  const event = {
    event_id: eventId,
    ...(time !== null && { timestamp: new Date(time).toISOString() }),
    ...Object.fromEntries(labels.filter(([, value]) => value)),
    ...fields,
  };
  return { event, time };
}

/** Any program may write a log, so no field is trusted to have its type. */
function recordsOfLogged(row: Row): RulingRecord[] {
  const event: BacktrailEvent = JSON.parse(row.json);
  const isText = (value: unknown): value is string => typeof value === "string" && value.trim() !== "";
  if (event.type !== WRAPUP)
    return isText(event.summary)
      ? [recordOf(row, { ...event, summary: event.summary, source: "logged" })]
      : [];
  return [event.decisions].flat().flatMap((summary, at) => {
    if (!isText(summary)) return [];
    const rationale = /\bbecause .+/s.exec(summary)?.[0];
    const fields = {
      type: "decision",
      summary,
      ...(rationale && { rationale }),
      parent_event_id: row.eventId,
    };
    return recordOf({ ...row, eventId: `${row.eventId}.d${at + 1}` }, { ...fields, source: "wrapup" });
  });
}
