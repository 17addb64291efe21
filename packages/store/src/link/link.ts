import { Flag } from "../tables/kinds.js";
import type { Transaction } from "../write/transaction.js";
import { loadFamily } from "./family.js";
import { forgottenThread } from "./forgotten-turns.js";
import { buildHistory, type HistoryTurn, replacedTranscripts } from "./history.js";
import { importedTurns } from "./imports.js";
import { loadMember, loadParts, loadTurns, type Member, type PartRow, type TurnRow } from "./member.js";
import { recordPlace, settleProjects } from "./projects.js";
import { placeSpills } from "./spills.js";
import { dropStandIns } from "./stand-ins.js";
import { type Lineage, summarize } from "./summarize.js";
import { TokenLinker } from "./tokens.js";

/**
 * Works out, for each session that changed and its whole family, who owns each message, how turns are numbered
 * and which were abandoned. It starts from the files' own facts every time, so the order in which they arrived
 * leaves no trace.
 */
export function linkTouched(transaction: Transaction): void {
  const { database, touched } = transaction;
  for (const session of touched) {
    const { namedParent } = loadMember(database, session);
    database.run("UPDATE sessions SET namedParent = ? WHERE id = ?", namedParent, session);
  }
  let hasNewPlace = false;
  for (const session of touched) {
    const family = loadFamily(database, session);
    const linker = new FamilyLinker(transaction, family);
    for (const member of family) {
      linker.link(member);
      if (recordPlace(database, member)) hasNewPlace = true;
      touched.delete(member.id);
    }
  }
  if (hasNewPlace && settleProjects(database)) transaction.work.hasLost = true;
}

/** Links the members of one family, ancestors first. */
class FamilyLinker {
  readonly #transaction: Transaction;
  readonly #family: readonly Member[];
  readonly #parts = new Map<number, Map<number | null, PartRow[]>>();
  /** The turn that owns each key. */
  readonly #owners = new Map<number, TurnRow>();
  readonly #tokens: TokenLinker;
  /** The sub-agents whose own files lie with the sessions linked so far. */
  readonly #agentsWithFile = new Set<string>();
  readonly #linked: { member: Member; main: HistoryTurn[]; turnOfKey: Map<number, number> }[] = [];

  constructor(transaction: Transaction, family: readonly Member[]) {
    this.#transaction = transaction;
    this.#family = family;
    this.#tokens = new TokenLinker(transaction.database);
  }

  link(member: Member): void {
    const { database } = this.#transaction;
    const withOwnFile = dropStandIns(this.#transaction, member.id);
    // A fork copies what its parent's file relayed of a sub-agent, but not the sub-agent's file.
    const isParentsAgent = ({ agent }: TurnRow) => this.#agentsWithFile.has(agent) && !withOwnFile.has(agent);
    const history = buildHistory(member, {
      turnsOf: (segment) => loadTurns(database, segment.id),
      partsOf: (turn) => this.#partsOf(turn),
      mainThreadOf: (id) =>
        this.#linked.find((each) => each.member.sessionId === id)?.main ?? forgottenThread(database, id),
    });
    const turns = [...history.values()].flat();
    const { usage, hasRepeats } = this.#tokens.link(
      member,
      turns.flatMap((turn) => (turn.borrowed || turn.rows.some(isParentsAgent) ? [] : turn.rows)),
    );
    // Most sessions are one file that only grows. They are linked without reading their parts.
    const mayRepeat =
      this.#family.length > 1 ||
      hasRepeats ||
      turns.some((turn) => turn.rows.length > 1 || turn.rows[0]?.inherited === 1) ||
      database.get("SELECT 1 FROM inheritance WHERE session = ? LIMIT 1", member.id) !== undefined;

    database.run("DELETE FROM inheritance WHERE session = ?", member.id);
    const turnOfKey = new Map<number, number>();
    const replaced = replacedTranscripts(history, member.segments);
    const main = history.get("") ?? [];
    const original = this.#linked.find((each) => each.member.sessionId === member.facts.importedFrom);
    const imported = original ? importedTurns(database, { member, main }, original) : [];
    for (const [turn, owner] of imported) {
      for (const { key } of turn.rows.flatMap((row) => this.#partsOf(row))) this.#owners.set(key, owner);
    }
    for (const thread of history.values()) {
      thread.forEach((turn, number) => {
        if (turn.borrowed) for (const row of turn.rows) this.#inherit(member, number, turn, row, false);
        else if (turn.rows.some(isParentsAgent)) this.#hide(turn, number);
        else if (mayRepeat) this.#settleShared(member, turn, number, turnOfKey, replaced);
        else this.#settleAlone(turn, number);
      });
    }
    placeSpills(this.#transaction, member);
    const lastImported = [...imported].at(-1)?.[1];
    summarize(this.#transaction, member, {
      ...this.#parentOf(member, main, turnOfKey),
      ...(lastImported && { forkTurn: original?.main.findIndex(({ rows }) => rows[0] === lastImported) }),
      turnCount: main.length,
      usage,
    });
    for (const agent of withOwnFile) this.#agentsWithFile.add(agent);
    this.#linked.push({ member, main, turnOfKey });
  }

  #hide(turn: HistoryTurn, number: number): void {
    for (const row of turn.rows) {
      for (const { id } of this.#partsOf(row)) this.#transaction.setFlag(id, Flag.visible, false);
      this.#update(row, number, turn.abandoned, true);
    }
  }

  #settleAlone(turn: HistoryTurn, number: number): void {
    for (const row of turn.rows) {
      if (row.abandoned !== Number(turn.abandoned)) {
        for (const part of this.#partsOf(row))
          this.#transaction.setFlag(part.id, Flag.abandoned, turn.abandoned);
      }
      this.#update(row, number, turn.abandoned, false);
    }
  }

  #settleShared(
    member: Member,
    turn: HistoryTurn,
    number: number,
    turnOfKey: Map<number, number>,
    replaced: ReadonlySet<number>,
  ): void {
    const current = turn.rows.filter((row) => !replaced.has(row.segment));
    const currentKeys = new Set(current.flatMap((row) => this.#partsOf(row).map((part) => part.key)));
    const ancestors = new Set<TurnRow>();
    let inherited: boolean | undefined;
    for (const row of turn.rows) {
      for (const { id, key } of this.#partsOf(row)) {
        const isRepeat = turnOfKey.has(key);
        const ancestor = isRepeat || row.own === 1 ? undefined : this.#owners.get(key);
        if (!isRepeat) turnOfKey.set(key, number);
        if (ancestor) ancestors.add(ancestor);
        else if (!this.#owners.has(key)) this.#owners.set(key, row);
        // The file of a side question starts with a replay of the main thread.
        inherited ??= ancestor !== undefined || (isRepeat && this.#owners.get(key)?.agent !== row.agent);
        this.#transaction.setFlag(id, Flag.visible, !isRepeat && !ancestor);
        this.#transaction.setFlag(id, Flag.abandoned, turn.abandoned || !currentKeys.has(key));
      }
    }
    for (const row of turn.rows) this.#update(row, number, turn.abandoned, inherited ?? false);
    for (const ancestor of ancestors)
      if (ancestor.agent === "") this.#inherit(member, number, turn, ancestor, true);
  }

  #inherit(member: Member, number: number, turn: HistoryTurn, owner: TurnRow, copied: boolean): void {
    const sql = "INSERT OR IGNORE INTO inheritance VALUES (?, ?, ?, ?, ?)";
    this.#transaction.database.run(sql, member.id, number, owner.id, Number(copied), Number(turn.abandoned));
  }

  #update(row: TurnRow, number: number, abandoned: boolean, inherited: boolean): void {
    if (row.number === number && row.abandoned === Number(abandoned) && row.inherited === Number(inherited))
      return;
    const sql = "UPDATE turns SET number = ?, abandoned = ?, inherited = ? WHERE id = ?";
    this.#transaction.database.run(sql, number, Number(abandoned), Number(inherited), row.id);
  }

  /** The parent that the transcript names, else the earlier session with which it shares most. */
  #parentOf(
    member: Member,
    main: HistoryTurn[],
    turnOfKey: Map<number, number>,
  ): Pick<Lineage, "parent" | "forkTurn"> {
    // A named parent is linked first, unless the names go round in a circle. That is where the circle is cut.
    const later = this.#family.slice(this.#linked.length);
    if (later.some(({ sessionId }) => sessionId === member.namedParent))
      return { parent: null, forkTurn: null };
    const borrowed = main.findLastIndex((turn) => turn.borrowed);
    if (borrowed >= 0) return { parent: member.namedParent, forkTurn: borrowed };
    let best = { parent: member.namedParent, forkTurn: null as number | null, shared: 0 };
    for (const earlier of this.#linked) {
      if (member.namedParent !== null && earlier.member.sessionId !== member.namedParent) continue;
      const shared = [...turnOfKey.keys()].flatMap((key) => earlier.turnOfKey.get(key) ?? []);
      if (shared.length <= best.shared) continue;
      const forkTurn = shared.reduce((a, b) => Math.max(a, b));
      best = { parent: earlier.member.sessionId, forkTurn, shared: shared.length };
    }
    return { parent: best.parent, forkTurn: best.forkTurn };
  }

  #partsOf(turn: TurnRow): PartRow[] {
    let byTurn = this.#parts.get(turn.segment);
    if (!byTurn) {
      byTurn = loadParts(this.#transaction.database, turn.segment);
      this.#parts.set(turn.segment, byTurn);
    }
    return byTurn.get(turn.id) ?? [];
  }
}
