import { writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

// Loaded with `node --import` into the process to be watched.
if (isMainThread) process.on("exit", () => writeSync(2, `\npeak-memory ${process.resourceUsage().maxRSS}\n`));
