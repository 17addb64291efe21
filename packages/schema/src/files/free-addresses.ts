import { readFileSync } from "node:fs";

/**
 * How many more bytes of addresses `ulimit -v` allows this process, or Infinity. Only Linux enforces it.
 * Node itself holds between 0.7 and 1.4 GB, depending on its version.
 */
export function freeAddresses(): number {
  if (process.platform !== "linux") return Infinity;
  try {
    const limit = /^Max address space +(\d+)/m.exec(readFileSync("/proc/self/limits", "latin1"))?.[1];
    if (limit === undefined) return Infinity;
    const held = /^VmSize:\s+(\d+)/m.exec(readFileSync("/proc/self/status", "latin1"))?.[1];
    return Number(limit) - Number(held ?? 0) * 1024;
  } catch {
    return Infinity;
  }
}
