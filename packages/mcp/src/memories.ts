import { statSync } from "node:fs";
import { join } from "node:path";
import { type Memory, openMemory } from "@backtrail/memory";
import { dataDirectory, type Env } from "@backtrail/schema/log";

/** Open memories, kept between calls. There is one for each calling session and each version of config.json. */
export class Memories {
  readonly #opened = new Map<string, Promise<Memory>>();

  get(sessionId: string | undefined, env: Env): Promise<Memory> {
    const config = statSync(join(dataDirectory(env), "config.json"), { throwIfNoEntry: false });
    const key = `${sessionId} ${config?.mtimeMs} ${config?.size}`;
    const memory = this.#opened.get(key) ?? openMemory({ env });
    this.#opened.set(key, memory);
    return memory;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#opened.values()].map(async (memory) => (await memory).close()));
  }
}
