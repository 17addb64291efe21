import type { Generation } from "./generation.js";

/** Something in memory that mirrors the rows of a generation. */
export interface Mirror {
  /** Takes in the rows from this one on. */
  add(data: Generation, firstRow: number): void;
  remove(row: number): void;
}

/** Keeps a mirror current, by reading only what was committed since it was last asked for, by any process. */
export function follower<Kept extends Mirror>(create: () => Kept): (data: Generation) => Kept {
  let known: { generation: string; rows: number; removed: number; mirror: Kept } | undefined;
  return (data) => {
    const { generation, rows, removed } = data.manifest;
    // A folder restored from a backup can go back within a generation.
    const from =
      known?.generation === generation && known.rows <= rows && known.removed <= removed
        ? known
        : { rows: 0, removed: 0, mirror: create() };
    // A read that fails must not leave half an update behind.
    known = undefined;
    const { mirror } = from;
    mirror.add(data, from.rows);
    for (const row of data.read("removed", new Uint32Array(removed - from.removed), from.removed * 4))
      mirror.remove(row);
    known = { generation, rows, removed, mirror };
    return mirror;
  };
}
