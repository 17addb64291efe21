import { type Memory, openMemory } from "@backtrail/memory";
import type { Env } from "@backtrail/schema/log";

/** Open memories, kept between calls. There is one for each calling session. */
export class Memories {
  readonly #opened = new Map<string | undefined, Promise<Memory>>();

  get(sessionId: string | undefined, env: Env): Promise<Memory> {
    const memory = this.#opened.get(sessionId) ?? openMemory({ env, longLived: true });
    this.#opened.set(sessionId, memory);
    // A config.json that is invalid now may be corrected before the next call.
    memory.catch(() => this.#opened.delete(sessionId));
    return memory;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#opened.values()].map(async (memory) => (await memory).close()));
  }
}
