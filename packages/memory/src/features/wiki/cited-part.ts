import { BacktrailError } from "@backtrail/schema";
import type { PartRecord, SessionRecord } from "@backtrail/store";
import { anchorOf, locationOf } from "../../core/parts/address.js";
import type { View } from "../../core/workspace.js";
import { findTarget } from "../../read/sessions/resolve.js";

/** The part that a ref names. Unlike `context`, it makes no allowance: all that the ref says must be there. */
export function citedPart(
  view: View,
  ref: string,
): { session: SessionRecord; record: PartRecord; turn: number } | null {
  const { snapshot, parts } = view;
  try {
    const { session, location, anchor } = findTarget(view, ref) ?? {};
    if (!session) return null;
    const [turn] =
      location?.turn == null ? [] : snapshot.turns.turns(session.id, location.agentId, location.turn);
    const records = turn ? snapshot.turns.parts(turn) : [];
    const isNamed = (record: PartRecord) => {
      const { field, callId } = locationOf(record, parts.read(record));
      return field === location?.field && callId === location.callId;
    };
    const anchored = anchor ? records.filter((each) => anchorOf(each) === anchor) : records;
    const record =
      location?.field && (!anchor || anchored.length > 1) ? anchored.findLast(isNamed) : anchored[0];
    if (record && turn) return { session, record, turn: turn.number };
    const [moved] = anchor ? snapshot.turns.partsOfRecord(session.id, anchor) : [];
    return moved ? { session, record: moved, turn: moved.turn } : null;
  } catch (error) {
    if (error instanceof BacktrailError) return null;
    throw error;
  }
}
