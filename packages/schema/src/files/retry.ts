/** About two seconds in all. */
const WAITS_MS = [5, 10, 20, 40, 80, 150, 300, 600, 800];

/** Whether an error is how Windows refuses to move or delete what some program has open. */
export function isInUse(error: unknown): boolean {
  const code = (error as NodeJS.ErrnoException | null)?.code;
  return code === "EPERM" || code === "EBUSY" || (code === "EACCES" && process.platform === "win32");
}

/** Readers, virus scanners and sync clients open files for a moment, so such a refusal is worth waiting out. */
export function retryWhileInUse(step: () => void): void {
  for (const wait of WAITS_MS) {
    try {
      step();
      return;
    } catch (error) {
      if (!isInUse(error)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
    }
  }
  step();
}
