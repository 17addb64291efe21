import type { View } from "../../core/workspace.js";

/** Stands for the session of an event whose own is not indexed, so that a filter by sessions can let it through. */
export const NO_SESSION = "(none)";

// A point's id names a part in a way that is the same on every machine and after every rebuild.

export function pointIdOfPart(
  sessionId: string,
  part: { agentId: string | null; turn: number; key: number },
): string {
  return JSON.stringify([sessionId, part.agentId, part.turn, part.key]);
}

export function pointIdOfEvent(eventId: string): string {
  return JSON.stringify([null, eventId]);
}

/** The session or the event that a point stands for. */
export function ownerOfPoint(id: string): { sessionId?: string; eventId?: string } {
  const [sessionId, eventId] = fieldsOf(id);
  return typeof sessionId === "string" ? { sessionId } : { eventId: String(eventId) };
}

/** Undefined when this machine does not have it. */
export function partOfPoint({ snapshot }: View, id: string): number | undefined {
  const [sessionId, second, turn, key] = fieldsOf(id);
  const name = typeof second === "string" ? second : null;
  if (typeof sessionId !== "string") return name === null ? undefined : snapshot.turns.partOfEvent(name);
  if (typeof turn !== "number" || typeof key !== "number") return undefined;
  return snapshot.turns.partByKey(sessionId, name, turn, key);
}

function fieldsOf(id: string): unknown[] {
  try {
    const fields: unknown = JSON.parse(id);
    return Array.isArray(fields) ? fields : [];
  } catch {
    return [];
  }
}
