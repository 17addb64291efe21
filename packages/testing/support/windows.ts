import { closeSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { onTestFinished } from "vitest";

export const { emulateWindowsFiles } = createRequire(import.meta.url)("./windows-files.cjs");

/** For `describe.skipIf`: the emulation reads Linux's /proc. */
export const canEmulateWindows = process.platform === "linux";

/** Until the test ends, open files cannot be replaced, moved or deleted. */
export function underWindowsFileRules() {
  onTestFinished(emulateWindowsFiles());
}

/** Keeps a file open, as another program would. Returns the function that closes it. */
export function holdOpen(path: string) {
  let descriptor = openSync(path, "r");
  const release = () => {
    if (descriptor >= 0) closeSync(descriptor);
    descriptor = -1;
  };
  onTestFinished(release);
  return release;
}

/** Until the test ends, `process.platform` is Windows'. */
export function asWindows() {
  const real = Object.getOwnPropertyDescriptor(process, "platform");
  Object.defineProperty(process, "platform", { value: "win32" });
  onTestFinished(() => void Object.defineProperty(process, "platform", real));
}
