import { summarizeTurn } from "@backtrail/activity";
import type { DigestedTurn } from "@backtrail/activity/digests";
import { formatRef, type Part } from "@backtrail/schema";
import type { PartRecord } from "@backtrail/store";
import type { StampedTurn } from "@backtrail/store/projections";
import { anchorOf, locationOf } from "../../core/parts/address.js";
import type { PartReader } from "../../core/parts/reader.js";
import { searchableText } from "../../core/parts/text.js";

/** The thread that a turn belongs to. */
export interface Thread {
  sessionId: string;
  cwd: string;
  /** A file's name within the project. */
  nameOf(path: string): string;
  parts: PartReader;
}

/** Sums up one turn from its parts. Those that cannot be read are left out. */
export function digestTurn(thread: Thread, turn: StampedTurn, records: readonly PartRecord[]): DigestedTurn {
  const { sessionId, cwd, nameOf } = thread;
  const read = records.flatMap((record) => {
    const part = record.spilledCallId === null ? thread.parts.read(record) : null;
    return part ? { record, part } : [];
  });
  const placeOf = (position: number) => {
    const { record, part } = read[position] as (typeof read)[number];
    const place = { location: locationOf(record, part), anchor: anchorOf(record) };
    return { time: record.timestamp, ref: formatRef({ type: "session", sessionId, ...place }) };
  };
  // A client saves a long output in a file of its own, and leaves only its start in the transcript.
  const wholeText = (part: Part) => {
    const spilled =
      part.type === "toolResult" &&
      part.spilledTo &&
      records.find((each) => each.spilledCallId === part.callId);
    return searchableText((spilled && thread.parts.read(spilled)) || part) ?? "";
  };
  const times = records.flatMap((record) => record.timestamp ?? []);
  const agentId = turn.agent || null;
  const first = read.find(({ part }) => part.type === "prompt" && part.text.trim())?.record ?? records[0];
  const location = { agentId, turn: turn.number, field: null, callId: null };
  return {
    ref: formatRef({ type: "session", sessionId, location, anchor: first ? anchorOf(first) : null }),
    agentId,
    turn: turn.number,
    time: first?.timestamp ?? times[0] ?? null,
    endTime: times.length > 0 ? times.reduce((a, b) => Math.max(a, b)) : null,
    abandoned: turn.abandoned === 1,
    branch: turn.branch,
    ...summarizeTurn(
      read.map(({ part }) => part),
      { cwd, nameOf, placeOf, wholeText },
    ),
  };
}
