import type { Part } from "@backtrail/schema";

/** A part with its time. */
export type TimedPart = Part & { timestamp: string | null };
