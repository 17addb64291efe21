import { INTENTS } from "@backtrail/ranking";
import { NO_PROVIDER } from "@backtrail/schema";
import { PassageCatalog } from "../catalog/passages.js";
import { type Condition, conditionFor, type SessionFilter } from "../catalog/session-filter.js";
import type { PartColumns } from "../columns/part-columns.js";
import { LABELLED_EVENTS, partsOfEvents } from "../events/selection.js";
import type { Database } from "../sqlite/database.js";
import { Flag, KINDS } from "../tables/kinds.js";

/** Which parts a search may return. Times are epoch milliseconds. */
export interface PartFilter extends SessionFilter {
  branch?: string;
  kinds?: readonly string[];
  intents?: readonly string[];
  /** Only what stands for an event of these types or families. */
  types?: readonly string[];
  /** Only what stands for a commit with one of these diff shapes. */
  shapes?: readonly string[];
  since?: number;
  before?: number;
  excludeSessionIds?: readonly string[];
  /** Only what sub-agents said and did, or all else. */
  subagents?: boolean;
  /** A session's row, and the first turn that its agent can still see. Those turns are left out. */
  inView?: { session: number; fromTurn: number };
  /** Also the wiki's passages. One passes the other filters when something that it cites does. */
  withPassages?: boolean;
}

const WIKI = KINDS.indexOf("wiki");
const WHOLE = 1;
const BY_TURN = 2;
/** Turns, as keys for the sets below. */
const TURN_KEY = "turns.session * 4294967296 + turns.id AS value";

/** A filter, in a form that costs a few array reads for each part. */
export class Scope {
  /** 1 for the sessions that the filter names. Term statistics are taken over these. */
  readonly sessions: Uint8Array;
  readonly #mask: Uint8Array;
  readonly #allowedTurns = new Set<number>();
  readonly #deniedTurns = new Set<number>();
  readonly #events: Set<number> | null = null;
  readonly #ofEvents: Set<number> | undefined;
  readonly #columns: PartColumns;
  readonly #kinds: number;
  readonly #intents: number;
  readonly #since: number;
  readonly #before: number;
  readonly #passages: PassageCatalog;
  readonly #withPassages: boolean;
  /** What a passage's citations are held against. Null when every passage passes. */
  readonly #cited: { scope: Scope; isByTimeAlone: boolean } | null = null;

  constructor(database: Database, columns: PartColumns, sessionCount: number, filter: PartFilter) {
    this.#columns = columns;
    this.#kinds = bitsOf(filter.kinds, KINDS, 0);
    this.#passages = new PassageCatalog(database);
    const { kinds, inView, withPassages = false, ...ofCited } = filter;
    this.#withPassages = withPassages;
    if (withPassages && isNarrowing(ofCited)) {
      const {
        since,
        before,
        excludeSessionIds,
        excludeProjects,
        automated,
        subagents,
        providers,
        ...others
      } = ofCited;
      const needsClient = providers?.includes(NO_PROVIDER) === false;
      const scope = new Scope(database, columns, sessionCount, ofCited);
      this.#cited = { scope, isByTimeAlone: !(automated || subagents || needsClient || isNarrowing(others)) };
    }
    this.#intents = bitsOf(filter.intents, INTENTS, 1);
    // A part without a time is stored at 0, and belongs to no period.
    this.#since =
      filter.since === undefined ? Number(filter.before !== undefined) : Math.floor(filter.since / 1000);
    this.#before = filter.before === undefined ? Infinity : filter.before / 1000;

    if (filter.types || filter.shapes)
      this.#ofEvents = new Set(partsOfEvents(database, filter.types, filter.shapes));

    const condition = conditionFor(filter);
    const excluded = JSON.stringify(filter.excludeSessionIds ?? []);
    this.sessions = new Uint8Array(sessionCount).fill(Number(condition.values.length === 0));
    if (condition.values.length > 0) {
      const sql = `SELECT id AS value FROM sessions WHERE ${condition.sql}`;
      for (const session of database.column<number>(sql, ...condition.values)) this.sessions[session] = 1;
      this.sessions[0] = 1;
    }
    this.#mask = this.sessions.slice();
    if (filter.branch !== undefined) this.#keepBranch(database, condition, filter.branch);
    if (condition.values.length > 0 || filter.branch !== undefined)
      this.#addInherited(database, condition, filter.branch);
    if (filter.excludeSessionIds) {
      const sql = "SELECT id AS value FROM sessions WHERE sessionId IN (SELECT value FROM json_each(?))";
      for (const session of database.column<number>(sql, excluded)) this.#mask[session] = 0;
    }
    if (filter.subagents !== undefined) this.#chooseAgents(database, filter.subagents);
    if (filter.inView) this.#denyInView(database, filter.inView);
    if (condition.values.length > 0 || filter.branch !== undefined || filter.excludeSessionIds) {
      this.#events = new Set(
        matchingEvents(database, conditionFor(filter, "events"), filter.branch ?? null, excluded),
      );
    }
  }

  /** Whether any of a session's parts may be returned. */
  reaches(session: number): boolean {
    return this.#mask[session] !== 0;
  }

  /** Parts that count neither as matches nor as hidden by the filter. */
  unsearched(): number[] {
    return this.#withPassages ? [] : this.#passages.parts();
  }

  /** The filter as the kernel takes it. Where the mask is above 1, it asks `accepts` about each part. */
  outline(): { mask: Uint8Array; kinds: number; since: number; before: number } {
    // The kernel skips whole spans by their times, but a passage has the times of all that it cites.
    const asksForTimes = this.#cited !== null && (this.#since > 0 || this.#before < Infinity);
    const mask =
      this.#intents === -1 && !this.#ofEvents && !asksForTimes
        ? this.#mask.slice()
        : this.#mask.map((reach) => reach && BY_TURN);
    if (mask[0] !== 0 && (this.#events || this.#cited)) mask[0] = BY_TURN;
    const [since, before] = asksForTimes ? [0, Infinity] : [this.#since, this.#before];
    return { mask, kinds: this.#kinds, since, before };
  }

  accepts(part: number): boolean {
    const columns = this.#columns;
    const kind = columns.codeOf(part) & Flag.kind;
    if (((this.#kinds >> kind) & 1) === 0) return false;
    if (kind === WIKI) return this.#acceptsPassage(part);
    if (this.#ofEvents?.has(part) === false) return false;
    const session = columns.spans.sessionOf(part);
    const mask = this.#mask[session] as number;
    if (mask === 0 || !this.#isInPeriod(part)) return false;
    if (session === 0) return this.#intents === -1 && (this.#events === null || this.#events.has(part));
    if (this.#intents !== -1 && ((this.#intents >> columns.intentOf(part)) & 1) === 0) return false;
    if (mask === WHOLE) return true;
    const turn = session * 2 ** 32 + columns.turnOf(part).turn;
    return ((mask & WHOLE) !== 0 || this.#allowedTurns.has(turn)) && !this.#deniedTurns.has(turn);
  }

  /** Whether a part lets the passages that cite it through. */
  acceptsCited(part: number): boolean {
    return this.#cited?.scope.accepts(part) ?? true;
  }

  #isInPeriod(part: number): boolean {
    if (this.#since <= 0 && this.#before === Infinity) return true;
    const time = this.#columns.timeOf(part);
    return time >= this.#since && time < this.#before;
  }

  #acceptsPassage(part: number): boolean {
    if (!this.#cited) return this.#withPassages;
    const { scope, isByTimeAlone } = this.#cited;
    const cited = this.#passages.citedParts([part]).get(part) ?? [];
    // A passage that cites a note, or nothing, has only its day.
    return cited.length > 0
      ? cited.some((each) => scope.accepts(each))
      : isByTimeAlone && this.#isInPeriod(part);
  }

  #keepBranch(database: Database, { sql, values }: Condition, branch: string): void {
    this.#mask.fill(0, 1);
    const whole = `SELECT id AS value FROM sessions WHERE ${sql} AND onlyBranch = ?`;
    for (const session of database.column<number>(whole, ...values, branch)) this.#mask[session] = WHOLE;
    const mixed = `SELECT ${TURN_KEY} FROM turns
      WHERE session IN (SELECT id FROM sessions WHERE ${sql} AND onlyBranch IS NULL) AND branch = ?`;
    this.#mark(this.#allowedTurns, database.column<number>(mixed, ...values, branch));
  }

  /** A shared message belongs to its ancestor, but a filter matches any session that holds it. */
  #addInherited(database: Database, { sql, values }: Condition, branch: string | undefined): void {
    const inherited = `SELECT ${TURN_KEY} FROM inheritance JOIN turns ON turns.id = turn
      WHERE inheritance.session IN (SELECT id FROM sessions WHERE ${sql} AND (?  IS NULL OR onlyBranch = ?))`;
    const turns = database.column<number>(inherited, ...values, branch ?? null, branch ?? null);
    this.#mark(
      this.#allowedTurns,
      turns.filter((turn) => this.#mask[Math.floor(turn / 2 ** 32)] !== WHOLE),
    );
  }

  #chooseAgents(database: Database, wanted: boolean): void {
    const withAgents = "SELECT DISTINCT session AS value FROM turns WHERE agent != ''";
    if (wanted) {
      const kept = new Set(database.column<number>(withAgents));
      for (let session = 0; session < this.#mask.length; session++)
        if (!kept.has(session)) this.#mask[session] = 0;
    }
    const others = `SELECT ${TURN_KEY} FROM turns WHERE session IN (${withAgents}) AND (agent != '') != ?`;
    this.#deny(database.column<number>(others, Number(wanted)));
  }

  #denyInView(database: Database, { session, fromTurn }: NonNullable<PartFilter["inView"]>): void {
    // Sub-agents count by time. The caller may be one, and otherwise has their reports.
    const turns = database.column<number>(
      `SELECT ${TURN_KEY} FROM turns WHERE session = ?1 AND CASE WHEN agent = '' THEN number >= ?2 ELSE ?2 = 0 OR
         startedAt >= (SELECT min(startedAt) FROM turns WHERE session = ?1 AND agent = '' AND number = ?2) END
       UNION ALL SELECT ${TURN_KEY} FROM inheritance JOIN turns ON turns.id = turn
         WHERE inheritance.session = ?1 AND inheritance.number >= ?2`,
      session,
      fromTurn,
    );
    this.#deny(turns);
  }

  #deny(turns: number[]): void {
    this.#mark(
      this.#deniedTurns,
      turns.filter((turn) => this.reaches(Math.floor(turn / 2 ** 32))),
    );
  }

  #mark(set: Set<number>, turns: number[]): void {
    for (const turn of turns) {
      set.add(turn);
      const session = Math.floor(turn / 2 ** 32);
      this.#mask[session] = (this.#mask[session] ?? 0) | BY_TURN;
    }
  }
}

function isNarrowing(filter: PartFilter): boolean {
  return Object.values(filter).some((value) => value !== undefined);
}

function bitsOf(chosen: readonly string[] | undefined, all: readonly string[], first: number): number {
  return chosen
    ? all.reduce((bits, name, i) => (chosen.includes(name) ? bits | (1 << (i + first)) : bits), 0)
    : -1;
}

function matchingEvents(
  database: Database,
  { sql, values }: Condition,
  branch: string | null,
  excluded: string,
): number[] {
  return database.column<number>(
    `SELECT part AS value FROM ${LABELLED_EVENTS}
     WHERE ${sql} AND (? IS NULL OR branch = ?) AND coalesce(sessionId, '') NOT IN (SELECT value FROM json_each(?))`,
    ...values,
    branch,
    branch,
    excluded,
  );
}
