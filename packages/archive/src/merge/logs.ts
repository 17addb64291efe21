import { hash } from "@backtrail/schema";
import {
  eventOf,
  filteredLine,
  isWhole,
  type LineFilter,
  type Log,
  lineKeys,
  repeatable,
} from "../folder/logs.js";

/** What happens to a line that only one side has. */
export interface LogRules {
  outgoing: LineFilter;
  incoming: LineFilter;
  /** Whether it stays on the side that has it. */
  isKeptBack(line: string): boolean;
}

/** Two copies of a log, joined. Both results read the copies again, so use them before either copy changes. */
export interface JoinedLogs {
  /** What each side should hold. Null when it does already. */
  ours: Log | null;
  theirs: Log | null;
  /** The ids of our events that change or go. */
  replaced: string[];
}

/**
 * Gives both sides every event of both, in the order of `ours`. Only a tombstone removes one. Lines that both have
 * are not parsed, and only lines that change are held, so a large log costs little memory.
 */
export function joinLogs(ours: Log, theirs: Log, rules: LogRules): JoinedLogs {
  const [onlyOurs, onlyTheirs] = differencesOf(ours, theirs);
  const rivals = takeRivals(ours, onlyOurs, theirs, onlyTheirs);
  const replaced: string[] = [];
  const [own, other] = [new Edits(ours), new Edits(theirs)];
  let isTheirsChanged = false;
  for (const [line, at] of linesAt(ours, onlyOurs)) {
    const rival = rivals.get(at);
    const isBeaten = rival !== undefined && isBetter(rival, line, theirs.revision - ours.revision);
    const kept = isBeaten ? filteredLine(rival, rules.incoming) : filteredLine(line, rules.outgoing);
    if (kept !== line) {
      own.changed.set(at, kept);
      replaced.push(eventOf(line)?.event_id ?? "");
    }
    // A torn line stays where it is, and does not travel.
    if (rival === undefined && (!kept || !isWhole(kept) || rules.isKeptBack(kept))) own.keptBack.add(at);
    else isTheirsChanged ||= kept !== rival;
  }
  for (const [line, at] of linesAt(theirs, onlyTheirs)) {
    const kept = filteredLine(line, rules.incoming);
    if (kept !== line) other.changed.set(at, kept);
    if (!kept || rules.isKeptBack(kept)) other.keptBack.add(at);
  }

  const revision = Math.max(ours.revision, theirs.revision);
  const joined = (side: Edits) =>
    repeatable(function* () {
      yield* own.lines(side === own);
      yield* other.lines(side === other, onlyTheirs);
    });
  const isOursChanged =
    revision > ours.revision || own.changed.size > 0 || onlyTheirs.size > other.keptBack.size;
  const hasLines = (lines: Iterable<string>) => {
    const [first] = lines;
    return first !== undefined;
  };
  // A log that they lack is not sent for its header alone.
  isTheirsChanged ||=
    other.changed.size > 0 || (revision > theirs.revision && (theirs.revision > 0 || hasLines(theirs.lines)));
  return {
    ours: isOursChanged ? { revision, lines: joined(own) } : null,
    // An empty file would look half copied, so a log that has lost every line gets a header.
    theirs: isTheirsChanged
      ? { revision: revision || Number(!hasLines(joined(other))), lines: joined(other) }
      : null,
    replaced,
  };
}

/** Changes to one side's lines, by their position. */
class Edits {
  /** Empty for a line that goes. */
  readonly changed = new Map<number, string>();
  readonly keptBack = new Set<number>();
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
  }

  *lines(isForItself: boolean, positions?: ReadonlySet<number>): Generator<string> {
    for (const [line, at] of linesAt(this.#log, positions)) {
      const kept = this.changed.get(at) ?? line;
      if (kept && (isForItself || !this.keptBack.has(at))) yield kept;
    }
  }
}

function* linesAt({ lines }: Log, positions?: ReadonlySet<number>): Generator<[line: string, at: number]> {
  if (positions?.size === 0) return;
  let at = 0;
  for (const line of lines) {
    if (positions?.has(at) ?? true) yield [line, at];
    at++;
  }
}

/** For each side, the positions of the lines that the other lacks. */
function differencesOf(ours: Log, theirs: Log): [Set<number>, Set<number>] {
  const hashesOf = ({ lines }: Log) => Array.from(lines, (line) => hash(0, line) * 32 + (line.length % 32));
  const [own, other] = [hashesOf(ours), hashesOf(theirs)];
  let common = 0;
  while (common < own.length && own[common] === other[common]) common++;
  const lackingFrom = (others: number[], hashes: number[]) => {
    const counts = new Map<number, number>();
    for (const each of hashes.length > common ? others.slice(common) : [])
      counts.set(each, (counts.get(each) ?? 0) + 1);
    const lacking = new Set<number>();
    hashes.slice(common).forEach((each, at) => {
      const count = counts.get(each);
      if (count) counts.set(each, count - 1);
      else lacking.add(common + at);
    });
    return lacking;
  };
  return [lackingFrom(other, own), lackingFrom(own, other)];
}

/** Takes their other wordings of our events out of `onlyTheirs`, and returns them by the position of ours. */
function takeRivals(ours: Log, onlyOurs: ReadonlySet<number>, theirs: Log, onlyTheirs: Set<number>) {
  const rivals = new Map<number, string>();
  if (onlyOurs.size === 0 || onlyTheirs.size === 0) return rivals;
  const [ownKey, otherKey] = [lineKeys(), lineKeys()];
  const positions = new Map<string, number>();
  for (const [line, at] of linesAt(ours, onlyOurs)) positions.set(ownKey(line), at);
  for (const [line, at] of linesAt(theirs, onlyTheirs)) {
    const position = positions.get(otherKey(line));
    if (position === undefined) continue;
    rivals.set(position, line);
    onlyTheirs.delete(at);
  }
  return rivals;
}

/** Both machines must come to the same choice. */
function isBetter(line: string, known: string, revisionsAhead: number): boolean {
  const masks = (text: string) => text.split("[REDACTED:").length;
  return (revisionsAhead || masks(line) - masks(known) || (line < known ? 1 : -1)) > 0;
}
