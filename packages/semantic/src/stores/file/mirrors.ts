import type { PointIndex } from "../point-index.js";
import type { Mirror } from "./follower.js";
import { labelBatches, pointBatches } from "./writing.js";

/** The row of each live id. */
export function idTable(): Mirror & { rows: ReadonlyMap<string, number> } {
  const ids: string[] = [];
  const rows = new Map<string, number>();
  return {
    rows,
    add(data, firstRow) {
      for (const { labels } of labelBatches(data, firstRow)) {
        for (const { id } of labels) rows.set(id, ids.push(id) - 1);
      }
    },
    remove(row) {
      const id = ids[row] ?? "";
      if (rows.get(id) === row) rows.delete(id);
    },
  };
}

/** The live points in an index, under the numbers of their rows. */
export function loadedPoints(index: PointIndex): Mirror & { index: PointIndex } {
  return {
    index,
    add(data, firstRow) {
      for (const { first, points } of pointBatches(data, firstRow))
        for (const [at, point] of points.entries()) index.set(String(first + at), point);
    },
    remove: (row) => index.delete(String(row)),
  };
}
