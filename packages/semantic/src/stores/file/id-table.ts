import type { Generation } from "./generation.js";
import { labelBatches } from "./writing.js";

/** Gives the row of each live id. The result is valid until the next call. */
type IdTable = (data: Generation) => ReadonlyMap<string, number>;

/** Makes a table that reads only what was committed since it was last asked, by any process. */
export function createIdTable(): IdTable {
  let known = { generation: "", ids: [] as string[], rows: new Map<string, number>(), removed: 0 };
  return (data) => {
    const { generation, removed } = data.manifest;
    // A folder restored from a backup can go back within a generation.
    const wentBack = data.manifest.rows < known.ids.length || removed < known.removed;
    if (known.generation !== generation || wentBack)
      known = { generation, ids: [], rows: new Map(), removed: 0 };
    const { ids, rows } = known;
    for (const { labels } of labelBatches(data, ids.length)) {
      for (const { id } of labels) rows.set(id, ids.push(id) - 1);
    }
    for (const row of data.read("removed", new Uint32Array(removed - known.removed), known.removed * 4)) {
      const id = ids[row] ?? "";
      if (rows.get(id) === row) rows.delete(id);
    }
    known.removed = removed;
    return rows;
  };
}
