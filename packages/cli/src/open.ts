import { type Memory, openMemory } from "@backtrail/memory";

/** Runs a task on the user's memory, or on one of the bundled history, and closes it afterwards. */
export async function withMemory<Result>(
  env: NodeJS.ProcessEnv,
  isDemo: boolean,
  use: (memory: Memory) => Promise<Result>,
  { longLived = false } = {},
): Promise<Result> {
  const demo = isDemo ? (await import("./demo.js")).unpackDemo() : undefined;
  const memory = await openMemory(
    demo ? { env: { HOME: demo.home, TZ: env.TZ }, ephemeral: true } : { env, longLived },
  );
  try {
    return await use(memory);
  } finally {
    await memory.close();
    demo?.remove();
  }
}
