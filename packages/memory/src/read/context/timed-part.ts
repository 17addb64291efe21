import type { Part } from "@backtrail/schema";

/** A part with its time, and with the anchor of its record if it has one of its own. */
export type TimedPart = Part & { timestamp: string | null; anchor?: string };
