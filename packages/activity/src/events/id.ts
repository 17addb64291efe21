/** The id of an action's event, from a 48-bit key. Logs hold these ids, so their form must never change. */
export function actionId(key: number): string {
  return `act-${(key % 2 ** 48).toString(16).padStart(12, "0")}`;
}

/** The key that {@link actionId} was given. Null for any other id. */
export function actionKeyOf(eventId: string): number | null {
  return /^act-[\da-f]{12}$/.test(eventId) ? Number.parseInt(eventId.slice("act-".length), 16) : null;
}
