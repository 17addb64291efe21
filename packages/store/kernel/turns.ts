// What a match gains from the rest of its turn, and from the turns around it.
import { intAt, setInt } from "./arrays";
import { RUN_FIELDS, runCount, runs } from "./columns";

@unmanaged
export class Turn {
  /** The rows of its neighbours in its thread, or 0. */
  previous: i32 = 0;
  next: i32 = 0;
  /** The address of its best match, or 0. Only that one gains, so that one turn does not fill the reply. */
  leader: usize = 0;
  /** The most that the unit in hand earns any of its matches. */
  gain: f32 = 0;
  /** The sum of that over all units. */
  gains: f32 = 0;
  /** What the turns around it add for the words that it lacks. */
  lent: f32 = 0;
}

let turns: usize = 0;
/** The rows of the turns that have a match. */
let active: usize = 0;
let activeCount: i32 = 0;

/** @param room - Zeros, for a turn of every row. */
export function useTurns(room: usize, activeAt: usize): void {
  turns = room;
  active = activeAt;
  activeCount = 0;
}

export function linkTurns(): void {
  for (let run = 0; run < runCount; run++) {
    const row = intAt(runs, run * RUN_FIELDS + 1);
    const previous = intAt(runs, run * RUN_FIELDS + 2);
    if (previous === 0) continue;
    turnAt(row).previous = previous;
    turnAt(previous).next = row;
  }
}

export function turnAt(row: i32): Turn {
  return changetype<Turn>(turns + row * offsetof<Turn>());
}

/** Gives a turn its first leader, unless it has one. */
export function activate(row: i32, leader: usize): void {
  if (turnAt(row).leader !== 0) return;
  turnAt(row).leader = leader;
  setInt(active, activeCount++, row);
}

/**
 * Ends a unit: each turn takes its share of what a turn within two has of it beyond its own.
 *
 * @param second - The factor for a turn that is two away.
 */
export function settleUnit(earlier: f32, later: f32, second: f32): void {
  for (let i = 0; i < activeCount; i++) {
    const turn = turnAt(intAt(active, i));
    const before = turnAt(turn.previous);
    const after = turnAt(turn.next);
    const own = turn.gain;
    const fromEarlier = max(before.gain - own, second * (turnAt(before.previous).gain - own));
    const fromLater = max(after.gain - own, second * (turnAt(after.next).gain - own));
    turn.lent += max<f32>(max(earlier * fromEarlier, later * fromLater), 0);
    turn.gains += own;
  }
  for (let i = 0; i < activeCount; i++) turnAt(intAt(active, i)).gain = 0;
}
