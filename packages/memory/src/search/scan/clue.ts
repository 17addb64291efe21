/** Escapes with their arguments, classes, counts and single characters: the pieces of a pattern. */
const PIECE =
  /\\(?:[pPu]\{[^}]*\}|k<[^>]*>|u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|\d+|.)|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|./gs;

/**
 * Runs of word characters, one of which stands in every text that a valid pattern matches. Null when none is known.
 * Looking for them in the raw bytes spares parsing nearly every line. JSON may escape any other character.
 */
export function cluesOf(source: string): string[] | null {
  const clues: string[] = [];
  let [longest, run, depth] = ["", "", 0];
  for (const piece of [...(source.match(PIECE) ?? []), "|"]) {
    if (depth === 0 && /^\w$/.test(piece)) {
      run += piece;
      continue;
    }
    const certain = /^(?:[?*]$|\{\d)/.test(piece) ? run.slice(0, -1) : run;
    if (certain.length > longest.length) longest = certain;
    run = "";
    if (piece === "(") depth++;
    else if (piece === ")") depth--;
    else if (piece === "|" && depth === 0) {
      clues.push(longest);
      longest = "";
    }
  }
  return clues.includes("") ? null : clues;
}
