/** After a closing quote or bracket the sentence may go on, so there a new one must start with a capital. */
const SENTENCE_END =
  /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc|\.\.)\.)\s+|(?<=[.!?]["”)])\s+(?=\p{Lu})|(?<=[。！？])|\n+/u;

/**
 * Splits plain text into sentences. A line's end ends one; a dot within a word, or that of "e.g.", does not.
 *
 * @example
 * sentencesOf("Edit a.ts, e.g. its header. Done!"); // ["Edit a.ts, e.g. its header.", "Done!"]
 */
export function sentencesOf(text: string): string[] {
  return text.split(SENTENCE_END).flatMap((sentence) => sentence.trim() || []);
}
