import { callback, type OptionsOf, other } from "@backtrail/schema/options";

/** How far a long task has come. */
export interface Progress {
  /** What is being done, such as `indexing`, `scanning`, `embedding`, `scoring` or `syncing`. */
  phase: string;
  /** Bytes while indexing or scanning, else texts, queries or files. */
  done: number;
  /** In the same unit. It can be an estimate. */
  total: number;
  /** The file that was read last, if any. */
  path?: string;
}

export const taskOptions = {
  /** Called often, on this thread. */
  onProgress: callback<(progress: Progress) => void>("Is told how far the work has come"),
  /** Stops the task, which rejects with the signal's reason. What was done so far is kept. */
  signal: other<AbortSignal>("Stops the work", "an AbortSignal", (value) => value instanceof AbortSignal),
};
/** Options that every method takes, for work that can take long. */
export interface TaskOptions extends OptionsOf<typeof taskOptions> {}
