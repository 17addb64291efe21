/** The files that a patch in the `*** Begin Patch` format adds, updates, moves or deletes. */
export function patchedPaths(patch: string): string[] {
  const headers = patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  return [...new Set(Array.from(headers, ([, path = ""]) => path.trim()))];
}
