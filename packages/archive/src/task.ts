/** Options of work that can take long. */
export interface Task {
  /** `done` and `total` count bytes while scanning, and else files. */
  onProgress?: (progress: { phase: string; done: number; total: number; path?: string }) => void;
  /** Stops the work. What was done so far is kept, and the same call finishes it. */
  signal?: AbortSignal;
}

/** Reports progress, lets other work run, and stops if that was asked for. */
export async function advance(
  task: Task,
  phase: string,
  done: number,
  total: number,
  path: string,
): Promise<void> {
  task.onProgress?.({ phase, done, total, path });
  await new Promise(setImmediate);
  task.signal?.throwIfAborted();
}

/** A count and its noun, as `1 file` or `1,200 files`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
