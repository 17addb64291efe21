import { projectPaths, signatureOf, summarizeTurn } from "@backtrail/activity";
import { formatRef, type Part, type SessionKey } from "@backtrail/schema";
import { type PackedTurn, packDigest } from "@backtrail/store/projections";
import { locationOf } from "../../core/parts/address.js";
import { searchableText } from "../../core/parts/text.js";
import { type Detector, proceduresOf } from "./signals.js";

/** The thread that a turn belongs to. Its directories are normalised. */
export interface Thread extends SessionKey {
  agentId: string | null;
  /** The project's main checkout. */
  root: string;
  /** Where the session ran. */
  cwd: string;
  /** Where the thread ran. A sub-agent may have a worktree of its own. */
  ownCwd: string;
}

/** A part with its anchor and its time. */
export interface PlacedPart {
  part: Part;
  anchor: string;
  time: number | null;
}

/** Differs for every turn, and for all that its digest depends on. `source` is that of a `StampedTurn`. */
export function draftKey({ agentId, root, cwd, ownCwd }: Thread, turn: number, source: string): string {
  return JSON.stringify([agentId, turn, source, root, cwd, ownCwd]);
}

/**
 * Sums up one turn from its parts.
 *
 * @param spilled - A client saves a long output in a file of its own, and leaves only its start in the transcript.
 *   This gives the whole result of such a call.
 */
export function digestTurn(
  thread: Thread,
  turn: number,
  parts: readonly PlacedPart[],
  spilled: (callId: string) => Part | null,
  detect: Detector,
): PackedTurn {
  const { sessionId, agentId, ownCwd, root } = thread;
  const placeOf = (position: number) => {
    const { part, anchor, time } = parts[position] as PlacedPart;
    const location = locationOf({ agentId, turn }, part);
    return { time, ref: formatRef({ type: "session", sessionId, location, anchor }) };
  };
  const wholeText = (part: Part) =>
    searchableText((part.type === "toolResult" && part.spilledTo && spilled(part.callId)) || part) ?? "";
  const summary = summarizeTurn(
    parts.map(({ part }) => part),
    { cwd: ownCwd, nameOf: projectPaths(ownCwd, root), placeOf, wholeText },
  );

  const times = parts.flatMap(({ time }) => time ?? []);
  const first = parts.find(({ part }) => part.type === "prompt" && part.text.trim()) ?? parts[0];
  const location = { agentId, turn, field: null, callId: null };
  const time = first?.time ?? times[0] ?? null;
  const data = packDigest({
    kind: "turn",
    ref: formatRef({ type: "session", sessionId, location, anchor: first?.anchor ?? null }),
    agentId,
    turn,
    time,
    endTime: times.length > 0 ? times.reduce((a, b) => Math.max(a, b)) : null,
    ...summary,
    commands: summary.commands.map(({ noise: _, ...command }) => command),
  });
  const errors = [summary, ...summary.commands].flatMap(({ errors = [] }) => errors);
  return {
    time,
    data,
    signatures: [...new Set(errors.map(signatureOf))],
    noise: summary.commands.flatMap(({ noise = [] }) => noise),
    ...proceduresOf({ ...thread, ...summary }, detect),
  };
}
