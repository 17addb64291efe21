import { ATTEMPTED_COMMIT } from "@backtrail/activity";
import type { Database } from "../sqlite/database.js";
import { ACTION_TYPES, DIFF_SHAPES, isOfTypes } from "./identity.js";

/** Logged events, each taking from its session whatever it does not say itself. */
export const LABELLED_EVENTS = `(
  SELECT part, eventId, type, time, shape, counterpart, json, events.sessionId, sessions.id AS session,
    coalesce(events.provider, sessions.provider) AS provider,
    coalesce(events.project, sessions.project) AS project, coalesce(events.projectId, sessions.projectId) AS projectId,
    coalesce(events.directory, sessions.directory) AS directory, coalesce(branch, onlyBranch) AS branch
  FROM events LEFT JOIN sessions USING (sessionId))`;

export const WRAPUP = "milestone_session_wrapup";

/** The ids of the decisions and rules that have been struck. */
export const STRUCK = `SELECT id.value AS value FROM events, json_each(events.json, '$.strikes') AS id
  WHERE events.type = 'strike' AND id.type = 'text'`;

const VERDICT_TURN = "(SELECT turn FROM partRuns WHERE first <= verdict ORDER BY first DESC LIMIT 1)";

/** A condition on `rulings`: it was not struck, not rewound, and not said by a program. */
export const STANDS = `eventId NOT IN (${STRUCK})
  AND NOT (SELECT automated FROM sessions WHERE id = rulings.session)
  AND NOT (SELECT abandoned FROM turns WHERE id = ${VERDICT_TURN})`;

const labelledRulings = (condition: string) => `(
  SELECT rulings.*, sessionId, provider, project, projectId, directory
  FROM sessions CROSS JOIN rulings ON session = sessions.id WHERE ${condition})`;

/** The rulings that stand, each with its session's labels. */
export const STANDING_RULINGS = labelledRulings(STANDS);

/** Those too that were struck or rewound. */
export const SPOKEN_RULINGS = labelledRulings("NOT automated");

/** When each ruling was struck or rewound. A rewind has no record of its own, so the next turn that stands dates it. */
export const ENDS_OF_RULINGS = `SELECT eventId, min(time) AS time FROM (
    SELECT id.value AS eventId, time FROM events, json_each(events.json, '$.strikes') AS id WHERE events.type = 'strike'
    UNION ALL SELECT eventId, (SELECT min(startedAt) FROM turns AS next
        WHERE next.session = gone.session AND next.agent = '' AND next.number > gone.number AND NOT next.abandoned)
      FROM rulings JOIN turns AS gone ON gone.id = ${VERDICT_TURN} WHERE gone.abandoned)
  GROUP BY eventId`;

/** A condition on `actions`. */
export function actionTypesIn(names: readonly string[]): string {
  return `type IN (${ACTION_TYPES.flatMap((type, code) => (type !== ATTEMPTED_COMMIT && isOfTypes(type, names) ? code : []))})`;
}

/** A condition on `events`. Types are anybody's text, so they are written in hex. */
export function loggedTypesIn(database: Database, names: readonly string[]): string {
  // Steps through the index from one type to the next, instead of reading all of it.
  const types = database.column<string>(
    `WITH RECURSIVE found (value) AS (SELECT min(type) FROM events
       UNION ALL SELECT (SELECT min(type) FROM events WHERE type > value) FROM found WHERE value IS NOT NULL)
     SELECT value FROM found WHERE value IS NOT NULL`,
  );
  const wanted = types.filter((type) => isOfTypes(type, names));
  return `type IN (${wanted.map((type) => `CAST(x'${Buffer.from(type).toString("hex")}' AS TEXT)`)})`;
}

/** The parts that stand for events of these types and diff shapes, in logs and in transcripts. */
export function partsOfEvents(
  database: Database,
  types: readonly string[] | undefined,
  shapes: readonly string[] | undefined,
): number[] {
  const shape = shapes ? `shape IN (${shapes.map((name) => DIFF_SHAPES.indexOf(name) + 1 || -1)})` : "1";
  const named = shapes ? [] : ["decision", "rule"].filter((type) => isOfTypes(type, types ?? []));
  const wrapups = named.includes("decision")
    ? `UNION ALL SELECT part FROM events WHERE type = '${WRAPUP}' AND EXISTS (SELECT 1 FROM json_each(events.json, '$.decisions')
         WHERE events.eventId || '.d' || (key + 1) NOT IN (${STRUCK}))`
    : "";
  return database.column<number>(
    `SELECT part AS value FROM events WHERE ${types ? loggedTypesIn(database, types) : 1} AND ${shape}
       AND eventId NOT IN (${STRUCK}) ${wrapups}
     UNION ALL SELECT part FROM rulings WHERE type IN (${named.map((type) => `'${type}'`)}) AND ${STANDS}
     UNION ALL SELECT part FROM actions WHERE ${types ? actionTypesIn(types) : 1} AND ${shape}`,
  );
}
