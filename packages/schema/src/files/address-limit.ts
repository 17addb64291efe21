import { readFileSync } from "node:fs";

/** How many bytes of addresses `ulimit -v` allows this process, or Infinity. Only Linux enforces it. */
export function addressLimit(): number {
  if (process.platform !== "linux") return Infinity;
  try {
    return Number(
      /^Max address space +(\d+)/m.exec(readFileSync("/proc/self/limits", "latin1"))?.[1] ?? Infinity,
    );
  } catch {
    return Infinity;
  }
}
