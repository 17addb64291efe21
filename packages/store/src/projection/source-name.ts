/** What a projection derives rows from: a session or a logged event. */
export type RowOrigin = { sessionId: string; provider: string } | { eventId: string };

/** The name under which projections record a source. Sessions sort before events. */
export function sourceName(source: RowOrigin): string {
  return JSON.stringify(
    "eventId" in source ? { eventId: source.eventId } : [source.sessionId, source.provider],
  );
}

/** The inverse of {@link sourceName}. */
export function sourceOf(name: string): RowOrigin {
  const parsed: [sessionId: string, provider: string] | { eventId: string } = JSON.parse(name);
  return Array.isArray(parsed) ? { sessionId: parsed[0], provider: parsed[1] } : parsed;
}
