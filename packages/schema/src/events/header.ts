import { isRecord } from "../record.js";

/** The version of the event envelope and of event files that this release writes. */
export const EVENT_FORMAT = 1;

/**
 * The optional first line of an event file. A file without one is of format 1 and revision 0, so
 * any program can start a log by appending an event.
 */
export interface LogHeader {
  /** The format of the file. */
  backtrail_log: number;
  /** How often the file was rewritten. Of two copies, the higher revision wins. */
  revision: number;
}

/** Whether a parsed line is a {@link LogHeader}, and so neither an event nor damage. */
export function isLogHeader(value: unknown): value is LogHeader {
  return isRecord(value) && typeof value.backtrail_log === "number" && typeof value.revision === "number";
}
