import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { dataDirectory } from "@backtrail/schema/log";
import type { main } from "../main.js";
import { readCode, saveCode } from "./code-cache.js";

/** The commands that agents run in the middle of their work. */
const CACHED_COMMANDS = ["search", "sessions", "context"];
/** V8 compiles a function when it is first called, and one run calls only some. */
const RUNS_TO_LEARN = 3;

/** Runs the bundled program, with the code that V8 compiled for it in earlier runs, and returns its exit status. */
export async function runProgram(argv: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const file = join(__dirname, "main.js");
  const isCached = CACHED_COMMANDS.includes(argv[0] ?? "") && !argv.includes("--demo");
  const cacheFile = isCached ? join(dataDirectory(env), "index", `${argv[0]}.v8`) : undefined;
  const cached = cacheFile === undefined ? undefined : readCode(cacheFile);
  // The build leaves only ASCII in it.
  const source = `(function(module,require,__filename,importModule){${readFileSync(file, "latin1")}\n})`;
  const script = new Script(source, { filename: file, cachedData: cached?.code });
  const loaded = { exports: {} as { main: typeof main } };
  script.runInThisContext()(loaded, require, file, (name: string) => import(name));

  const status = await loaded.exports.main(argv, env);
  const runs = cached && !script.cachedDataRejected ? cached.runs : 0;
  if (cacheFile && status === 0 && runs < RUNS_TO_LEARN) {
    saveCode(cacheFile, runs + 1, () => script.createCachedData());
  }
  return status;
}
