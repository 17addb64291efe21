import { hash } from "@backtrail/schema";

/** How much of a part's text goes into its key: enough to tell apart records that reuse an id. */
const KEY_CHARACTERS = 32;

/** The key of a part, given the hash of whatever identifies its record. */
export function partKey(recordHash: number, slot: number, text: string): number {
  return hash(recordHash + slot, text, KEY_CHARACTERS);
}
