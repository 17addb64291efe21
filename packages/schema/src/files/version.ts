/**
 * Whether a stored format version is a later release's. Versions have no checksum, so no release ever uses a number
 * that one flipped bit makes of an earlier one: after 1 come 2, 4 and 7. Such a number, or a huge one, is damage.
 */
export function isLaterVersion(version: unknown, newest: 1 | 2 = 1): boolean {
  if (typeof version !== "number" || version <= newest || version > 0xffff) return false;
  return [1, newest].every((known) => ((version ^ known) & ((version ^ known) - 1)) !== 0);
}
