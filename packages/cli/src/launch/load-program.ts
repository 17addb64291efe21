import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import type { runHook } from "@backtrail/plugin";
import { dataDirectory } from "@backtrail/schema/log";
import type { main } from "../main.js";
import { needsRestart, restart } from "./address-limit.js";
import { readCode, saveCode, useNodeCache } from "./code-cache.js";

/** The build makes a smaller program for these, and fills them in from the table of commands. */
declare const QUICK_COMMANDS: string[];
/** The commands that agents run in the middle of their work. */
const CACHED_COMMANDS = [
  ...QUICK_COMMANDS,
  "focus",
  "events",
  "fix",
  "related",
  "maneuvers",
  "why",
  "graph",
  "stats",
];
/** How many runs add to the cache. V8 compiles a function when it is first called, and one run calls only some. */
const RUNS_TO_LEARN = 3;
/** Runs are of many kinds, such as those that meet new history, so a few later ones add to the cache too. */
const LATER_RUNS = { share: 0.05, most: 30 };

/** Runs the bundled program, with the code that V8 compiled for it in earlier runs, and returns its exit status. */
export async function runProgram(argv: string[], env: NodeJS.ProcessEnv): Promise<number> {
  if (argv.join(" ") === "hook") return runHookProgram(env);
  if (needsRestart()) return restart();
  const isDemo = argv.includes("--demo");
  // The smaller bundle cannot serve outcomes, which need the code that digests history and reads git, nor open the wiki.
  const isQuick = QUICK_COMMANDS.includes(argv[0] ?? "");
  const needsAll = isQuick && argv.some((word) => /^--outcomes|backtrail:\/\/wiki/i.test(word));
  const program = isQuick && !needsAll ? "recall.js" : "main.js";
  if (isDemo || !CACHED_COMMANDS.includes(argv[0] ?? "")) {
    if (!isDemo) useNodeCache(env);
    return (require(join(__dirname, program)) as { main: typeof main }).main(argv, env);
  }
  const cacheFile = join(dataDirectory(env), "index", `${needsAll ? "whole" : argv[0]}.v8`);
  const { exports, learn } = load<{ main: typeof main }>(program, cacheFile);
  const status = await exports.main(argv, env);
  if (status === 0) learn();
  return status;
}

/** The same for the hook, which is a small program of its own. A client shows any status but 0 as an error. */
export async function runHookProgram(env: NodeJS.ProcessEnv, isTimed = false): Promise<0> {
  try {
    const folder = join(dataDirectory(env), "state", "hooks");
    let search: Loaded<unknown> | undefined;
    // Its only `import()` is that of the program that searches for hints.
    const hook = load<{ runHook: typeof runHook }>("hook-main.js", join(folder, "code.v8"), async (name) => {
      search ??= load(name, join(folder, "search.v8"));
      return search.exports;
    });
    await hook.exports.runHook({ env, cli: join(__dirname, "bin.js"), isTimed });
    hook.learn();
    search?.learn();
  } catch {
    // The install is broken, or Node is too old for it. Any other command says which.
  }
  return 0;
}

type Loaded<Exports> = ReturnType<typeof load<Exports>>;

function load<Exports>(
  name: string,
  cacheFile: string,
  importModule = (specifier: string): Promise<unknown> => import(specifier),
) {
  const file = join(__dirname, name);
  const cached = readCode(cacheFile);
  // The build escapes every other character, so the bundle holds only ASCII.
  const source = `(function(module,require,__filename,importModule){${readFileSync(file, "latin1")}\n})`;
  const script = new Script(source, { filename: file, cachedData: cached?.code });
  const loaded = { exports: {} as Exports };
  script.runInThisContext()(loaded, require, file, importModule);
  const runs = cached && !script.cachedDataRejected ? cached.runs : 0;
  const learn = () => {
    if (runs < RUNS_TO_LEARN || (runs < LATER_RUNS.most && Math.random() < LATER_RUNS.share))
      saveCode(cacheFile, runs + 1, () => script.createCachedData());
  };
  return { exports: loaded.exports, learn };
}
