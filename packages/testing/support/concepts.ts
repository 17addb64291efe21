/** Each list is one meaning, in lower-case words. A tiny model knows these words and ignores all others. */
export const CONCEPTS = [
  ["car", "automobile"],
  ["bug", "defect", "fault"],
  ["login", "signin", "authentication"],
  ["slow", "sluggish", "latency"],
  ["query"],
  ["passage"],
];

/**
 * The word vectors of a bag-of-words model: synonyms share one, and other meanings are at right angles to it.
 * The start token has a meaning of its own, so that no text's vector is zero.
 */
export function wordTable(concepts: string[][]) {
  const dimensions = Math.ceil((concepts.length + 1) / 16) * 32;
  const words = ["[PAD]", "[UNK]", "[SEP]", "[MASK]", "[CLS]", ...concepts.flat()];
  const weights = new Float32Array(words.length * dimensions);
  for (const [meaning, synonyms] of [["[CLS]"], ...concepts].entries()) {
    // A pair that sums to zero keeps its direction through layer normalisation.
    for (const word of synonyms) weights.set([1, -1], words.indexOf(word) * dimensions + 2 * meaning);
  }
  return { words, dimensions, weights };
}

export function cosine(a: ArrayLike<number>, b: ArrayLike<number>): number {
  const dot = (x, y) => Array.from(x, (value: number, i) => value * y[i]).reduce((sum, value) => sum + value);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}
