/** What a turn is listed by. */
export interface TurnName {
  prompt?: string | null;
  queuedKey?: number | null;
}

/** The first prompt names a turn, but one that waits in the queue gives way to one that was delivered. */
export function turnName(known: TurnName, next: TurnName): TurnName {
  const isBetter =
    known.prompt == null || (known.queuedKey != null && next.prompt != null && next.queuedKey == null);
  const { prompt, queuedKey } = isBetter ? next : known;
  return { prompt, queuedKey };
}
