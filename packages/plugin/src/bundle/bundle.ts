import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { removeTree } from "@backtrail/schema/files";
import { copyTree } from "./copy.js";
import { copyLibraries } from "./libraries.js";
import { manifests } from "./manifests.js";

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
}

const MARKETPLACE = ".claude-plugin/marketplace.json";

/** Whether a folder holds a bundle. */
export function isBundle(folder: string): boolean {
  return [MARKETPLACE, "plugin/cli/bin.js"].every((file) => existsSync(join(folder, file)));
}

/**
 * Writes a folder that all three clients accept as a plugin marketplace. It needs nothing outside itself but Node.
 * An earlier bundle there is replaced once the new one is whole.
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
  try {
    mkdirSync(fresh, { recursive: true });
    fill(fresh, cli, options);
    if (existsSync(target)) renameSync(target, old);
    renameSync(fresh, target);
  } finally {
    for (const folder of [fresh, old]) removeTree(folder);
  }
}

function fill(root: string, cli: BuiltCli, { portable = false, variables = [] }: BundleOptions): void {
  const copies = { ".": "cli", skills: "skills", "licenses.txt": "LICENSE" };
  for (const [from, to] of Object.entries(copies)) {
    copyTree(join(cli.folder, from), join(root, "plugin", to));
  }
  copyLibraries(cli.folder, join(root, "plugin", "node_modules"), portable);
  for (const [path, manifest] of Object.entries(manifests(cli.version, variables))) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `${JSON.stringify(manifest, null, 2)}\n`);
  }
}
