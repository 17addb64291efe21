/** A silence longer than this ends a stretch of work. */
export const PAUSE_MS = 30 * 60_000;
