let isTuned = false;

/**
 * Sets V8 up for work that takes seconds, on every thread. Its flags hold for the whole process, so the library leaves
 * them alone. A quick command does too: once one has changed, Node compiles its own modules anew.
 */
export function tuneForLongWork(): void {
  if (isTuned) return;
  isTuned = true;
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  // With memory to spare, V8 lets garbage grow to four times what is in use.
  setFlagsFromString("--heap-growing-percent=25");
  // Node 20 spends a fifth of a first index on optimizing code that hardly runs. Later versions have no such flag.
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=1000000");
}
