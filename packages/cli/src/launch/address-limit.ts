import { freeAddresses } from "@backtrail/schema/files";

/**
 * This flag makes WebAssembly check its bounds itself. Without it, Node reserves 10 GB of addresses for each memory.
 */
const FLAG = "--disable-wasm-trap-handler";

/** Whether `ulimit -v` is in force, which would stop pictures and all that uses `fetch`. */
export function needsRestart(): boolean {
  return !process.execArgv.includes(FLAG) && freeAddresses() < Infinity;
}

/** Runs this program again with the flag, which Node reads only as it starts, and ends as that process does. */
export function restart(): Promise<number> {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const child = spawn(process.execPath, [...process.execArgv, FLAG, ...process.argv.slice(1)], {
    stdio: "inherit",
    // glibc would reserve 64 MB for each thread.
    env: { MALLOC_ARENA_MAX: "2", ...process.env },
  });
  // A terminal sends Ctrl-C to both processes, and a second one would cut the child's clean-up short.
  process.on("SIGINT", () => process.getBuiltinModule("node:tty").isatty(2) || child.kill("SIGINT"));
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  const { signals } = process.getBuiltinModule("node:os").constants;
  return new Promise((resolve, reject) => {
    child
      .on("error", reject)
      .on("exit", (status, signal) => resolve(signal ? 128 + signals[signal] : (status ?? 1)));
  });
}
