import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import type { main } from "./main.js";

export function loadProgram(): { main: typeof main; saveCompiledCode(command: string): void } {
  const file = join(__dirname, "main.js");
  const cacheFile = `/tmp/w/cache-${process.argv[2]}.bin`;
  let cachedData: Buffer | undefined;
  try {
    if (process.env.BT_CACHE) cachedData = readFileSync(cacheFile);
  } catch {}
  const script = new Script(
    `(function(module,require,__filename,importModule){${readFileSync(file, "latin1")}\n})`,
    { filename: file, cachedData },
  );
  const loaded = { exports: {} as { main: typeof main } };
  script.runInThisContext()(loaded, require, file, (name: string) => import(name));
  return {
    main: loaded.exports.main,
    saveCompiledCode() {
      if (process.env.BT_CACHE && (!cachedData || script.cachedDataRejected)) {
        writeFileSync(`${cacheFile}.t`, script.createCachedData());
        renameSync(`${cacheFile}.t`, cacheFile);
      }
    },
  };
}
