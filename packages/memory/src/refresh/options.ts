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

/** Options of every task that can take long. */
export interface TaskOptions {
  /** Called often, on this thread. */
  onProgress?: (progress: Progress) => void;
  /** Stops the task, which rejects with the signal's reason. What was done so far is kept. */
  signal?: AbortSignal;
}
