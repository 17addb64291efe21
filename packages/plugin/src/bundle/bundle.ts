import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { HintKind } from "@backtrail/activity/hints";
import { BacktrailError } from "@backtrail/schema";
import { isRunning, removeTree } from "@backtrail/schema/files";
import { copyTree } from "./copy.js";
import { copyLibraries } from "./libraries.js";
import { manifests, NAME } from "./manifests.js";
import { swapFolder } from "./swap.js";

/** The built CLI, which a bundle is made from. */
export interface BuiltCli {
  /** The `dist` folder of the `backtrail` package. */
  folder: string;
  /** That package's version. */
  version: string;
}

/** Options of {@link writeBundle}. */
export interface BundleOptions {
  /** Include SQLite for every platform, and not only for this one. */
  portable?: boolean;
  /** Further environment variables that Codex should pass to the MCP server. */
  variables?: readonly string[];
  /** The kinds of hint whose hooks are to be registered. Default: none. */
  hints?: readonly HintKind[];
}

const MARKETPLACE = ".claude-plugin/marketplace.json";

/** Whether a folder holds a bundle, or what an interrupted upgrade or removal left of one. */
export function isBundle(folder: string): boolean {
  try {
    return JSON.parse(readFileSync(join(folder, MARKETPLACE), "utf8")).name === NAME;
  } catch {
    return false;
  }
}

/** Deletes a bundle. The manifest goes last, so that a removal which fails can be repeated. */
export function removeBundle(folder: string): void {
  removeTree(join(folder, "plugin"));
  removeLeftovers(folder);
  removeTree(folder);
}

/**
 * Writes a folder that all three clients accept as a plugin marketplace. It needs nothing outside itself but Node.
 * An earlier bundle there is replaced once the new one is whole, and stays if that fails.
 *
 * @throws `BacktrailError`: `not_a_bundle` when something else is there, or `incomplete_install`.
 */
export function writeBundle(target: string, cli: BuiltCli, options: BundleOptions = {}): void {
  if (existsSync(target) && !isBundle(target)) {
    throw new BacktrailError(
      "not_a_bundle",
      `${target} is not Backtrail's plugin. Move it away, and try again.`,
    );
  }
  const [fresh, old] = [`${target}.new-${process.pid}`, `${target}.old-${process.pid}`];
  for (const folder of [fresh, old]) removeTree(folder);
  try {
    mkdirSync(fresh, { recursive: true });
    fill(fresh, cli, options);
    swapFolder(target, fresh, old);
  } catch (error) {
    removeTree(fresh);
    throw error;
  }
  removeLeftovers(target);
}

/** Deletes the folders that upgrades put beside the bundle. */
function removeLeftovers(target: string): void {
  for (const name of readdirSync(dirname(target))) {
    const [, stem, pid] = /^(.*)\.(?:new|old)-(\d+)$/.exec(name) ?? [];
    if (stem !== basename(target) || (Number(pid) !== process.pid && isRunning(Number(pid)))) continue;
    try {
      removeTree(join(dirname(target), name));
    } catch {
      // Windows keeps an add-on that a server has loaded. The next upgrade deletes it.
    }
  }
}

function fill(
  root: string,
  cli: BuiltCli,
  { portable = false, variables = [], hints = [] }: BundleOptions,
): void {
  const copies = { ".": "cli", skills: "skills", "licenses.txt": "LICENSE" };
  for (const [from, to] of Object.entries(copies)) {
    copyTree(join(cli.folder, from), join(root, "plugin", to));
  }
  copyLibraries(cli.folder, join(root, "plugin", "node_modules"), portable);
  for (const [path, manifest] of Object.entries(manifests(cli.version, variables, hints))) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `${JSON.stringify(manifest, null, 2)}\n`);
  }
}
