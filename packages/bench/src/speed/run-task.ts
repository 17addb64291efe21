import { fileURLToPath } from "node:url";
import { run } from "./processes.js";
import type { Tasks } from "./tasks/main.js";

/**
 * Does heavy work in a process of its own. This one must stay small: starting a child costs a large parent
 * more, which would slow bare Node and so flatter every ratio.
 */
export async function runTask<Name extends keyof Tasks>(
  name: Name,
  ...args: Parameters<Tasks[Name]>
): Promise<{ ms: number; result: Awaited<ReturnType<Tasks[Name]>> }> {
  const entry = fileURLToPath(new URL("./speed-task.js", import.meta.url));
  const { ms, stdout } = await run({
    file: process.execPath,
    args: [entry, name, JSON.stringify(args)],
    env: {},
  });
  return { ms, result: JSON.parse(stdout) };
}
