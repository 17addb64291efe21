import { addressLimit } from "@backtrail/schema/files";

/** A worker that finds no addresses left under `ulimit -v` ends the whole process. */
const ADDRESSES_PER_WORKER = 2 ** 31;

/** How many worker threads this process has addresses for. */
export function roomForWorkers(): number {
  return Math.floor(addressLimit() / ADDRESSES_PER_WORKER);
}
