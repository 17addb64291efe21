import { statSync } from "node:fs";

/** Whether a path is a file or folder with this size, time and inode. False also when that cannot be told. */
export type Matcher = (path: string, size: number, modifiedAt: number, inode: number) => boolean;

/** Node's own `stat`, and the places in the array that it returns. */
type RawStat = (
  path: string,
  bigint: false,
  callback: undefined,
  throwIfNoEntry: false,
) => Float64Array | undefined;
const Field = { inode: 7, size: 8, seconds: 12, nanoseconds: 13 } as const;

/**
 * On Node 20, `statSync` makes four dates for each file, which is nearly half of a search's check for new history.
 * Null on any other Node, which makes them only on demand, and wherever its binding is not as expected.
 */
export function quickMatcher(): Matcher | null {
  const isKnown = process.versions.node.startsWith("20.") && process.platform !== "win32";
  if (!isKnown || !/undefined,\s+options\.throwIfNoEntry/.test(statSync.toString())) return null;
  const { noDeprecation } = process;
  try {
    if (!noDeprecation) process.noDeprecation = true;
    const { stat } = (process as unknown as { binding(name: "fs"): { stat: RawStat } }).binding("fs");
    return (path, size, modifiedAt, inode) => {
      try {
        const fields = stat(path, false, undefined, false);
        return (
          fields?.[Field.size] === size &&
          fields[Field.inode] === inode &&
          (fields[Field.seconds] as number) * 1000 + (fields[Field.nanoseconds] as number) / 1e6 ===
            modifiedAt
        );
      } catch {
        return false;
      }
    };
  } catch {
    return null;
  } finally {
    if (!noDeprecation) process.noDeprecation = false;
  }
}
