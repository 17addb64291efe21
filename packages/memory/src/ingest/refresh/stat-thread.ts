import { availableParallelism } from "node:os";
import { roomForWorkers } from "../workers/room.js";
import type { Manifest } from "./manifest.js";

/** Starting a thread costs this one about as much as 2,000 calls of `stat`, and the thread is late by as many again. */
const FEWEST_ENTRIES = 4000;

/** It is text, since loading a module would take the thread longer than its work. */
const PROGRAM = `
const { statSync } = require("node:fs");
const { paths, stamps, unchanged } = require("node:worker_threads").workerData;
paths.split("\\0").forEach((path, at) => {
  try {
    const { size, mtimeMs, ino } = statSync(path);
    if (size === stamps[at * 3] && mtimeMs === stamps[at * 3 + 1] && ino === stamps[at * 3 + 2]) unchanged[at] = 1;
  } catch {}
});`;

/** Goes through a manifest from its start. Nobody waits for it: what it has not reached is for the caller to look at. */
export interface StatThread {
  /** 1 for each entry that it has found unchanged so far. */
  unchanged: Uint8Array;
  stop(): void;
}

/** Undefined where a thread would not help. */
export function startStatThread(manifest: Manifest): StatThread | undefined {
  const { paths } = manifest;
  if (paths.length < FEWEST_ENTRIES || availableParallelism() < 2 || roomForWorkers() < 1) return undefined;
  const unchanged = new Uint8Array(new SharedArrayBuffer(paths.length));
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const worker = new Worker(PROGRAM, {
    eval: true,
    workerData: { paths: paths.join("\0"), stamps: manifest.stamps(), unchanged },
    execArgv: [],
    // Joining its output to ours would make `process.stdout`, which takes milliseconds.
    stdout: true,
    stderr: true,
    resourceLimits: { codeRangeSizeMb: 32 },
  });
  // If it fails, it has only saved less work.
  worker.on("error", () => {}).unref();
  return { unchanged, stop: () => void worker.terminate() };
}
