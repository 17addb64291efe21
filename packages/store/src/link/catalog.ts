import type { SessionCatalog, SessionRecord } from "../catalog/sessions.js";
import type { Database } from "../sqlite/database.js";
import { Descent, type Fork } from "./descent.js";
import { isPlanTaken, planHandovers } from "./plans.js";

/** What the index knows of a turn without reading it. */
export interface TurnOutline {
  /** Null on the main thread. */
  agentId: string | null;
  number: number;
  inherited: boolean;
  abandoned: boolean;
  /** The client took it out of its file. */
  vanished: boolean;
  /** A compaction's summary opens it. */
  compacted: boolean;
  startedAt: number | null;
  lastAt: number | null;
  /** The start of its prompt. */
  prompt: string | null;
}

/** Reads how the sessions of one snapshot descend from each other. */
export class LineageCatalog {
  readonly #database: Database;
  readonly #sessions: SessionCatalog;

  /** @internal */
  constructor(database: Database, sessions: SessionCatalog) {
    this.#sessions = sessions;
    this.#database = database;
  }

  /** A session's indexed ancestors in its own client, the parent first. */
  ancestorsOf({ provider, sessionId }: SessionRecord): SessionRecord[] {
    return this.descent()
      .ancestors(sessionId)
      .flatMap((id) => this.#sessions.byId(id, provider) ?? []);
  }

  /** The ids of a session, and of its indexed ancestors and descendants. */
  familyOf({ sessionId }: SessionRecord): string[] {
    const descent = this.descent();
    const ids = [sessionId, ...descent.ancestors(sessionId), ...descent.descendants(sessionId)];
    return ids.filter((id) => this.#sessions.byId(id));
  }

  /**
   * Every fork and import, with no cycle among them. A parent that is not indexed is a fork too,
   * when the messages that it passed on show where it came from.
   * `withPlans` also hangs each session that carries out a plan from the one that made it.
   */
  descent({ withPlans = false } = {}): Descent {
    const rows = this.#database.all<
      Omit<Fork, "isNamed"> & { id: number; isNamed: number; isOrphan: number }
    >(
      `SELECT id, sessionId, parentSessionId AS parent, forkTurn AS turn, namedParent IS NOT NULL AS isNamed,
         NOT EXISTS (SELECT 1 FROM sessions WHERE sessionId = fork.parentSessionId) AS isOrphan
       FROM sessions fork WHERE parentSessionId IS NOT NULL ORDER BY startedAt, sessionId`,
    );
    const forks = new Map<string, Fork>();
    const add = (fork: Fork) => {
      for (let above: string | undefined = fork.parent; above !== undefined; above = forks.get(above)?.parent)
        if (above === fork.sessionId) return;
      if (!forks.has(fork.sessionId)) forks.set(fork.sessionId, fork);
    };
    for (const { sessionId, parent, turn, isNamed } of rows)
      add({ sessionId, parent, turn, isNamed: isNamed === 1 });
    for (const { id, parent: sessionId } of rows.filter((row) => row.isOrphan)) {
      for (const owner of this.#owners(id)) add({ sessionId, ...owner, isNamed: false });
    }
    if (withPlans) planHandovers(this.#database).forEach(add);
    return new Descent(forks);
  }

  /** Whether the plan with this text was handed on to be carried out. */
  isPlanTaken(text: string): boolean {
    return isPlanTaken(this.#database, text);
  }

  /** The turns that a session's own files hold, thread by thread and in order. */
  outline(session: number): TurnOutline[] {
    type Mark = "inherited" | "abandoned" | "vanished" | "compacted";
    return this.#database
      .all<Omit<TurnOutline, Mark> & Record<Mark, number>>(
        `SELECT nullif(agent, '') AS agentId, number, max(inherited) AS inherited, max(abandoned) AS abandoned,
           min(generation < (SELECT max(generation) FROM segments later WHERE later.stream = segments.stream)) AS vanished,
           max(compacted) AS compacted, min(startedAt) AS startedAt, max(lastAt) AS lastAt, max(prompt) AS prompt
         FROM turns JOIN segments ON segments.id = segment WHERE session = ? GROUP BY agent, number ORDER BY agent, number`,
        session,
      )
      .map((row) => ({
        ...row,
        inherited: row.inherited === 1,
        abandoned: row.abandoned === 1,
        vanished: row.vanished === 1,
        compacted: row.compacted === 1,
      }));
  }

  /** The sessions whose turns this one holds, the nearest first, each with the last of those turns. */
  #owners(session: number): { parent: string; turn: number }[] {
    return this.#database.all(
      `SELECT sessionId AS parent, max(turns.number) AS turn
       FROM inheritance JOIN turns ON turns.id = inheritance.turn JOIN sessions ON sessions.id = turns.session
       WHERE inheritance.session = ? GROUP BY sessions.id ORDER BY max(inheritance.number) DESC, sessionId`,
      session,
    );
  }
}
