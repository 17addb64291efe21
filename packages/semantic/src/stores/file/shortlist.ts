/** The rows with the highest scores so far, in a heap whose root is the lowest. */
export class Shortlist {
  readonly rows: Int32Array;
  readonly scores: Float32Array;

  /** Empty places have the row -1. */
  constructor(size: number) {
    this.rows = new Int32Array(size).fill(-1);
    this.scores = new Float32Array(size).fill(-Infinity);
  }

  /** Puts a row in place of the lowest, and gives the score that the next one must beat. */
  replaceLowest(row: number, score: number): number {
    const { rows, scores } = this;
    let at = 0;
    for (let child = 1; child < rows.length; child = 2 * at + 1) {
      if (child + 1 < rows.length && (scores[child + 1] ?? 0) < (scores[child] ?? 0)) child++;
      if ((scores[child] ?? 0) >= score) break;
      scores[at] = scores[child] ?? 0;
      rows[at] = rows[child] ?? -1;
      at = child;
    }
    scores[at] = score;
    rows[at] = row;
    return scores[0] ?? Infinity;
  }
}
