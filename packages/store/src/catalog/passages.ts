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

  /** For each of some passages, a part of each turn and event that it cites. They are looked up now, since parts get new ids. */
  citedParts(passages: readonly number[]): Map<number, number[]> {
    const rows = this.#database.column<string>(
      `WITH cited (passage, place) AS (SELECT part, value FROM passages, json_each(passages.json, '$.cites')
         WHERE part IN (SELECT value FROM json_each(?)))
       SELECT passage || ',' || group_concat(part) AS value FROM (
         SELECT passage, part FROM cited CROSS JOIN events ON eventId = place ->> 'eventId'
         UNION ALL SELECT passage, first FROM cited CROSS JOIN sessions ON sessionId = place ->> 'sessionId'
           CROSS JOIN turns ON session = sessions.id AND agent = coalesce(place ->> 'agentId', '')
             AND number = coalesce(place ->> 'turn', number)
           CROSS JOIN partRuns ON partRuns.turn = turns.id
       ) GROUP BY passage`,
      JSON.stringify(passages),
    );
    return new Map(
      rows.map((row) => {
        const [passage = 0, ...parts] = row.split(",").map(Number);
        return [passage, parts];
      }),
    );
  }
}
