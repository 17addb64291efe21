import type { Database } from "../sqlite/database.js";

/** A turn, a whole session (`turn` is null) or an event that a passage rests on. */
export type CitedPlace =
  { sessionId: string; agentId: string | null; turn: number | null } | { eventId: string };

/** A claim or a decision of a wiki page. */
export interface PassageRecord {
  /** The path of its page. */
  page: string;
  /** The title of its page. */
  title: string;
  /** Where it starts there, counted from 1. */
  line: number;
  /** The title and heading above it, whose words find it too. */
  headings: string;
  text: string;
  /** Epoch milliseconds. */
  time: number | null;
  cites: CitedPlace[];
}

/** Reads the wiki's passages of one snapshot. */
export class PassageCatalog {
  readonly #database: Database;

  /** @internal */
  constructor(database: Database) {
    this.#database = database;
  }

  /** The passage that a part stands for. */
  get(part: number): PassageRecord | undefined {
    const row = this.#database.get<{ json: string }>("SELECT json FROM passages WHERE part = ?", part);
    return row && JSON.parse(row.json);
  }

  /** The parts of all passages, in ascending order. */
  parts(): number[] {
    return this.#database.column<number>("SELECT part AS value FROM passages ORDER BY part");
  }

  /** A part of each turn and event that a passage cites. They are looked up now, since parts get new ids. */
  citedParts(part: number): number[] {
    return this.#database.column<number>(
      `WITH cited (place) AS (SELECT value FROM passages, json_each(passages.json, '$.cites') WHERE part = ?)
       SELECT part AS value FROM cited CROSS JOIN events ON eventId = place ->> 'eventId'
       UNION ALL SELECT first FROM cited CROSS JOIN sessions ON sessionId = place ->> 'sessionId'
         CROSS JOIN turns ON session = sessions.id AND agent = coalesce(place ->> 'agentId', '')
           AND number = coalesce(place ->> 'turn', number)
         CROSS JOIN partRuns ON partRuns.turn = turns.id`,
      part,
    );
  }
}
