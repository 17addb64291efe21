import type { Clause, Query } from "@backtrail/ranking";
import { Lifecycles } from "./catalog/lifecycles.js";
import { PassageCatalog } from "./catalog/passages.js";
import { SessionCatalog } from "./catalog/sessions.js";
import { TurnCatalog } from "./catalog/turns.js";
import { WorkCatalog } from "./catalog/work.js";
import { PartColumns } from "./columns/part-columns.js";
import { EventCatalog } from "./events/catalog.js";
import { RulingCatalog } from "./events/rulings.js";
import { Timeline } from "./events/timeline.js";
import { LineageCatalog } from "./link/catalog.js";
import { type TurnPosition, turnPositions } from "./link/forgotten-turns.js";
import { TermReader } from "./postings/term-reader.js";
import { IndexChanges } from "./projection/index-changes.js";
import { findClause, findWord } from "./search/clauses.js";
import { pickExamples } from "./search/examples.js";
import { anyVisible, Matches, type RankOptions } from "./search/matches.js";
import { type PartFilter, Scope } from "./search/scope.js";
import { type PartTraits, traitsOf } from "./search/scored-part.js";
import { Tallier, type Tally } from "./search/tally.js";
import type { Database } from "./sqlite/database.js";
import { Flag, KINDS } from "./tables/kinds.js";
import { readMeta } from "./tables/meta.js";
import { SessionSizes, Size } from "./tables/session-sizes.js";

/** The part of the index that a filter leaves. */
export interface Selection {
  /** How many sessions it reaches into. */
  sessions: number;
  /** Their size in the clients' own files. */
  bytes: number;
  /** Whether it reaches into a session, by row. */
  reaches(session: number): boolean;
  /** Whether the filter lets a part through, be it a copy or not. */
  accepts(part: number): boolean;
  /** A few of the shortest parts that hold a term, in any spelling. */
  examples(term: string, count: number): PartTraits[];
  /** What is known of a part without reading it. Null unless the filter lets it through and it is no copy. */
  describe(part: number): PartTraits | null;
  /** Whether any part holds a clause, whatever the filter. It scores nothing. */
  occurs(clause: Clause): boolean;
  /** Scores every part in it that matches. */
  search(query: Query, options?: RankOptions): Matches;
  /** Counts some of its parts, given in ascending order, by all that a filter can ask for. */
  tally(parts: Int32Array): Tally;
}

/** How much the index holds. */
export interface IndexCounts {
  files: number;
  sessions: number;
  subagents: number;
  parts: number;
  events: number;
  sourceBytes: number;
  archiveBytes: number;
}

/** The index as one commit left it. It is valid only within `Index.read`. */
export class Snapshot {
  readonly sessions: SessionCatalog;
  readonly turns: TurnCatalog;
  readonly passages: PassageCatalog;
  readonly lineage: LineageCatalog;
  readonly work: WorkCatalog;
  readonly events: EventCatalog;
  readonly rulings: RulingCatalog;
  readonly timeline: Timeline = new Timeline(this);
  /** @internal */
  readonly changes: IndexChanges;
  readonly #database: Database;
  #columns: PartColumns | undefined;
  #lifecycles: Lifecycles | undefined;
  #sizes: SessionSizes | undefined;
  #tallier: Tallier | undefined;

  /** @internal */
  constructor(database: Database) {
    this.#database = database;
    this.sessions = new SessionCatalog(database);
    this.turns = new TurnCatalog(database);
    this.passages = new PassageCatalog(database);
    this.lineage = new LineageCatalog(database, this.sessions);
    this.work = new WorkCatalog(database, this.sessions);
    const isOwn = (part: number) => (this.#parts.codeOf(part) & Flag.own) !== 0;
    this.events = new EventCatalog(database, isOwn);
    this.rulings = new RulingCatalog(database, isOwn);
    this.changes = new IndexChanges(database);
  }

  /** The sessions' states and tags. */
  get lifecycles(): Lifecycles {
    this.#lifecycles ??= new Lifecycles(this.sessions, this.events);
    return this.#lifecycles;
  }

  get #parts(): PartColumns {
    this.#columns ??= new PartColumns(this.#database, readMeta<number>(this.#database, "nextPart") ?? 1);
    return this.#columns;
  }

  /** What kind of hit a part would be. */
  kindOf(part: number): PartTraits["kind"] {
    return KINDS[this.#parts.codeOf(part) & Flag.kind] ?? "event";
  }

  /** Narrows the index to what a filter lets through. */
  select(filter: PartFilter): Selection {
    const database = this.#database;
    this.#sizes ??= new SessionSizes(database);
    const [columns, sizes] = [this.#parts, this.#sizes];
    const scope = new Scope(database, columns, sizes.count, filter);
    let [sessions, bytes] = [0, 0];
    for (let session = 1; session < sizes.count; session++) {
      if (!scope.reaches(session)) continue;
      sessions += sizes.get(session, Size.listed);
      bytes += sizes.get(session, Size.sourceBytes);
    }
    const accepts = (part: number) => scope.accepts(part);
    const describe = (part: number) =>
      accepts(part) && columns.codeOf(part) & Flag.visible
        ? traitsOf(columns, part, columns.spans.sessionOf(part))
        : null;
    return {
      sessions,
      bytes,
      reaches: (session) => scope.reaches(session),
      accepts,
      describe,
      examples: (term, count) =>
        pickExamples(
          columns,
          sizes,
          findWord(new TermReader(database, columns.size), term).parts,
          accepts,
          count,
        ),
      occurs: (clause) => {
        columns.keepInKernel();
        return anyVisible(columns, findClause(new TermReader(database, columns.size), clause));
      },
      search: (query, options = {}) => {
        columns.keepInKernel();
        return new Matches(new TermReader(database, columns.size), columns, sizes, scope, query, options);
      },
      tally: (parts) => {
        this.#tallier ??= new Tallier(database, columns, sizes.count);
        return this.#tallier.count(scope, parts);
      },
    };
  }

  /** Indexed terms that start with `prefix` and whose length in bytes fits, each with a measure of its frequency. */
  vocabulary(prefix: string, fits: (byteLength: number) => boolean): Map<string, number> {
    return new TermReader(this.#database, 0).vocabulary(prefix, fits);
  }

  /** What a fork that copies nothing needs to know of a session's turns, to number its own. */
  turnPositions(session: number): TurnPosition[] {
    return turnPositions(this.#database, session);
  }

  /** What was left out or cut, by reason. */
  skipped(): Record<string, number> {
    return JSON.parse(readMeta<string>(this.#database, "skipped") ?? "{}");
  }

  /** A value kept by `IndexWriter.setNote`. */
  note<Value extends string | number | Uint8Array>(name: string): Value | undefined {
    return readMeta<Value>(this.#database, `note:${name}`);
  }

  /** Counts what the index holds. */
  counts(): IndexCounts {
    const { sessions, bytes } = this.select({});
    const counts = this.#database.get<Omit<IndexCounts, "sessions" | "sourceBytes">>(
      `SELECT (SELECT count(*) FROM streams) AS files, (SELECT total(size) FROM partRuns) AS parts,
         (SELECT count(*) FROM (SELECT DISTINCT session, agent FROM turns WHERE agent != '')) AS subagents,
         (SELECT count(*) FROM events) AS events,
         (SELECT total(progress ->> 'archiveBytes') FROM streams) AS archiveBytes`,
    );
    return {
      files: 0,
      parts: 0,
      subagents: 0,
      events: 0,
      archiveBytes: 0,
      ...counts,
      sessions,
      sourceBytes: bytes,
    };
  }
}
