import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Memory, openMemory } from "@backtrail/memory";

/** Runs a task on the indexed memory of a home. `write` fills the home, unless an earlier run has. */
export async function withIndexedHome<Result>(
  home: string,
  write: () => unknown,
  use: (memory: Memory) => Promise<Result>,
): Promise<Result> {
  const written = join(home, ".written");
  if (!existsSync(written)) {
    mkdirSync(home, { recursive: true });
    await write();
    writeFileSync(written, "");
  }
  return withIndexed(home, join(home, ".backtrail"), use);
}

/** Runs a task on the memory of a home, which is indexed into the folder `data`. */
export async function withIndexed<Result>(
  home: string,
  data: string,
  use: (memory: Memory) => Promise<Result>,
): Promise<Result> {
  // The sets' times are UTC, and so must be the days that their queries name.
  const memory = await openMemory({
    env: { PATH: process.env.PATH, HOME: home, BACKTRAIL_HOME: data, TZ: "UTC" },
  });
  try {
    const { status, warnings } = await memory.refresh();
    if (status !== "fresh" && status !== "updated")
      throw new Error(`Could not index ${home}: it is ${status}.`);
    for (const warning of warnings) console.error(warning);
    return await use(memory);
  } finally {
    await memory.close();
  }
}
