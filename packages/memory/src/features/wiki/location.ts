import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "../../core/settings.js";

export function wikiPaths({ paths }: Settings): { root: string; state: string } {
  return { root: join(paths.data, "wiki"), state: join(paths.state, "wiki") };
}

export function hasWiki(settings: Settings): boolean {
  return existsSync(wikiPaths(settings).root);
}
