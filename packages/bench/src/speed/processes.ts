import { spawn } from "node:child_process";
import { inCheckout } from "../command/folders.js";

/** A whole process. It inherits no variable: `NODE_EXTRA_CA_CERTS` alone doubles Node's start. */
export interface Program {
  file: string;
  args: readonly string[];
  env: Record<string, string>;
}

/** Where the CLI finds transcripts, and where it keeps its own data. */
export interface Folders {
  home: string;
  data: string;
}

interface Finished {
  ms: number;
  status: number | null;
  stdout: string;
  stderr: string;
}

export const BARE_NODE: Program = { file: process.execPath, args: ["-e", "0"], env: {} };

export function envOf({ home, data }: Folders): Program["env"] {
  return { HOME: home, BACKTRAIL_HOME: data };
}

export function backtrail(folders: Folders, ...args: string[]): Program {
  return {
    file: process.execPath,
    args: [inCheckout("packages/cli/dist/bin.js"), ...args],
    env: envOf(folders),
  };
}

export function start({ file, args, env }: Program): { finished: Promise<Finished>; stop(): void } {
  const started = performance.now();
  const child = spawn(file, args, { env, stdio: ["ignore", "pipe", "pipe"] });
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout.on("data", (chunk) => stdout.push(chunk));
  child.stderr.on("data", (chunk) => stderr.push(chunk));
  const finished = new Promise<Finished>((resolve, reject) => {
    child.on("error", reject).on("close", (status) => {
      const ms = performance.now() - started;
      resolve({ ms, status, stdout: `${Buffer.concat(stdout)}`, stderr: `${Buffer.concat(stderr)}` });
    });
  });
  return { finished, stop: () => child.kill() };
}

/** Throws unless the program succeeds, because a failure is often fast. */
export async function run(program: Program): Promise<Finished> {
  const finished = await start(program).finished;
  if (finished.status === 0) return finished;
  const command = [program.file, ...program.args].join(" ").slice(0, 300);
  throw new Error(`${command} ended with status ${finished.status}:\n${finished.stderr}${finished.stdout}`);
}

export async function runJson<Result>(program: Program): Promise<Result> {
  return JSON.parse((await run({ ...program, args: [...program.args, "--json"] })).stdout);
}

/** Runs a Node program, and also gives the peak of its resident memory, worker threads included. */
export async function runWatched(program: Program): Promise<{ ms: number; peakMb: number }> {
  const probe = new URL("./speed-memory-probe.js", import.meta.url).href;
  const { ms, stderr } = await run({ ...program, args: ["--import", probe, ...program.args] });
  const kibibytes = /^peak-memory (\d+)$/m.exec(stderr)?.[1];
  if (!kibibytes) throw new Error(`The process did not report its memory:\n${stderr}`);
  return { ms, peakMb: (Number(kibibytes) * 1024) / 1e6 };
}
