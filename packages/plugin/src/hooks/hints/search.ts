// The entry of a bundle of its own, which the hook loads only for a prompt or a failure.
import type { Hint } from "@backtrail/activity/hints";
import { type HintsOptions, openMemory } from "@backtrail/memory";
import type { Env } from "@backtrail/schema/log";

// It needs the lists of words that a search does, which would slow every tool call.
export { taskAfter } from "@backtrail/activity/hints";

/** What the index holds on a prompt or a failure. It takes in nothing new, and waits for no writer. */
export async function searchHints(env: Env, query: HintsOptions): Promise<Hint[]> {
  const memory = await openMemory({ env });
  try {
    return (await memory.hints(query)).hints;
  } finally {
    await memory.close();
  }
}
