import { join } from "node:path";
import { readCartographer } from "@backtrail/adapters/cartographer";
import { normalizeEvent } from "@backtrail/schema";
import type { Core } from "../../core/core.js";
import { directoryOf } from "../../core/options/places.js";
import type { ImportOptions } from "./options.js";
import { ImportRun } from "./run.js";
import type { ImportResult } from "./schemas.js";

export async function importCartographer(
  core: Core,
  path: string | undefined,
  options: ImportOptions,
): Promise<ImportResult> {
  const { settings } = core.workspace;
  const { env, home } = settings;
  const run = new ImportRun(core, options);
  const usual = env.CARTOGRAPHER_DEV_DIR || join(home, "Documents", "dev");
  const logs = path === undefined ? directoryOf(settings, usual) : run.locate(path);
  return run.finish(await readCartographer(logs, (file) => run.records(file, normalizeEvent)));
}
