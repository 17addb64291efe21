import { freeAddresses } from "@backtrail/schema/files";

/** A worker that finds no addresses left under `ulimit -v` ends the whole process. */
const ADDRESSES_PER_WORKER = 3 * 2 ** 30;

/** How many worker threads this process has addresses for. */
export function roomForWorkers(): number {
  return Math.floor(freeAddresses() / ADDRESSES_PER_WORKER);
}
