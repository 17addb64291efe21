/** How many letters must be added, dropped or changed to turn one word into the other. */
function distance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, i) => i);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < to.length; j++) {
      const changed = (row[j] ?? 0) + (from[i] === to[j] ? 0 : 1);
      next.push(Math.min(changed, (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}

/** The name that was probably meant: one that `typed` misspells or abbreviates. */
export function closestName(typed: string, names: readonly string[]): string | undefined {
  if (typed.length < 3 || typed.length > 40) return undefined;
  const word = typed.toLowerCase();
  const [closest] = names.toSorted((a, b) => distance(word, a) - distance(word, b));
  if (closest && distance(word, closest) <= (word.length < 4 ? 1 : 2)) return closest;
  return names.find((name) => name.startsWith(word));
}
