import { PartColumnsEditor, type PartDetails } from "../columns/editor.js";
import { codeOf, lengthOf } from "../columns/layout.js";
import type { TurnLink } from "../columns/runs.js";
import { PostingsEditor } from "../postings/editor.js";
import type { Database } from "../sqlite/database.js";
import { FIRST_TOOL_KIND, Flag, KINDS } from "../tables/kinds.js";
import { readMeta, writeMeta } from "../tables/meta.js";
import { SessionSizes, Size } from "../tables/session-sizes.js";
import type { TermEncoder } from "../terms/encoder.js";

/** A new part's entry in the part columns. */
interface NewPart extends PartDetails, TurnLink {
  session: number;
  length: number;
  flags: number;
}

/** One write transaction. It keeps terms, part columns and session sizes in step. */
export class Transaction {
  readonly database: Database;
  readonly columns: PartColumnsEditor;
  readonly sizes: SessionSizes;
  readonly postings: PostingsEditor;
  /** Sessions to link and summarise before the commit. */
  readonly touched = new Set<number>();
  /** The sessions that new events name, and the keys of new commits, whose counterparts are to be found. */
  readonly namedSessions = new Set<string>();
  readonly commits = new Set<number>();
  /** The sessions and projects that gained a commit or a pull request, and whether any went or changed its project. */
  readonly work = { sessions: new Set<number>(), projects: new Set<string>(), hasLost: false };
  #nextPart: number;

  constructor(database: Database, encoder: TermEncoder) {
    database.exec("BEGIN IMMEDIATE");
    this.database = database;
    this.columns = new PartColumnsEditor(database);
    this.sizes = new SessionSizes(database);
    this.#nextPart = readMeta<number>(database, "nextPart") ?? 1;
    this.postings = new PostingsEditor(database, encoder);
  }

  /** The id that the next part will have. Ids only grow, which keeps each term's list in order across segments. */
  get nextPart(): number {
    return this.#nextPart;
  }

  /** Returns the part's id. Its terms are the caller's to add. */
  addPart(part: NewPart): number {
    const id = this.#nextPart++;
    this.columns.spans.add(id, part.session);
    this.columns.runs.add(id, part);
    this.columns.setCode(id, codeOf(part.flags & ~Flag.visible, part.length));
    this.columns.setDetails(id, part);
    if (part.flags & Flag.visible) this.setFlag(id, Flag.visible, true);
    return id;
  }

  has(part: number, flag: number): boolean {
    return (this.columns.codeOf(part) & flag) !== 0;
  }

  setFlag(part: number, flag: number, on: boolean): void {
    if (flag === Flag.visible) this.setFlag(part, Flag.own, on);
    const code = this.columns.codeOf(part);
    if (((code & flag) !== 0) === on || (flag === Flag.visible && on && code & Flag.unsearchable)) return;
    this.columns.setCode(part, code ^ flag);
    // Passages stay out of the statistics, so that building a wiki leaves the order of history alone.
    if (flag !== Flag.visible || KINDS[code & Flag.kind] === "wiki") return;
    const session = this.columns.spans.sessionOf(part);
    const isTool = (code & Flag.kind) >= FIRST_TOOL_KIND;
    this.sizes.add(session, isTool ? Size.toolParts : Size.talkParts, on ? 1 : -1);
    this.sizes.add(session, isTool ? Size.toolTerms : Size.talkTerms, (on ? 1 : -1) * lengthOf(code));
  }

  /** Takes a part out of every search. Its run is the caller's to change. */
  removePart(part: number): void {
    this.setFlag(part, Flag.visible, false);
    this.setFlag(part, Flag.unsearchable, true);
    if (lengthOf(this.columns.codeOf(part)) > 0) this.postings.remove(part);
  }

  skip(session: number, reason: string, count: number): void {
    this.database.run(
      "INSERT INTO skips VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count",
      session,
      reason,
      count,
    );
  }

  commit(): void {
    const { database } = this;
    this.postings.save();
    this.columns.save();
    this.sizes.save(database);
    const skips = database.all<{ reason: string; count: number }>(
      "SELECT reason, sum(count) AS count FROM skips GROUP BY reason",
    );
    writeMeta(
      database,
      "skipped",
      JSON.stringify(Object.fromEntries(skips.map((row) => [row.reason, row.count]))),
    );
    writeMeta(database, "nextPart", this.#nextPart);
    // Readers drop their caches when this changes.
    writeMeta(database, "revision", Math.random());
    database.exec("COMMIT");
  }
}
