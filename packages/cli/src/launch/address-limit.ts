import { readFileSync } from "node:fs";

/** With it, WebAssembly checks its bounds itself, where Node would reserve 10 GB of addresses for each memory. */
const FLAG = "--disable-wasm-trap-handler";

/** Whether `ulimit -v` is in force, which would stop pictures and all that uses `fetch`. Only Linux enforces it. */
export function needsRestart(): boolean {
  if (process.platform !== "linux" || process.execArgv.includes(FLAG)) return false;
  try {
    return /^Max address space +\d/m.test(readFileSync("/proc/self/limits", "latin1"));
  } catch {
    return false;
  }
}

/** Runs this program again with the flag, which Node reads only as it starts, and ends as that process does. */
export function restart(): Promise<number> {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const child = spawn(process.execPath, [...process.execArgv, FLAG, ...process.argv.slice(1)], {
    stdio: "inherit",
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
