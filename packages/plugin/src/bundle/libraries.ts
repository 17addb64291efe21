import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative, sep } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { copyTree } from "./copy.js";

/** What the built CLI loads from node_modules. Everything else is inside it. */
const LIBRARIES = ["@photostructure/sqlite", "fzstd"];

/** Sources, types and source maps, which nothing reads at run time. */
const UNUSED = /^(?:src|docs|scripts|node_modules)$|\.(?:map|gyp|d\.[cm]?ts)$/;

/** Copies the libraries, and those that they need, from where the CLI finds them. */
export function copyLibraries(cli: string, target: string, isPortable: boolean): void {
  const platform = `${process.platform}-${process.arch}`;
  const isWanted = (path: string) => {
    const [folder, subfolder = platform] = path.split(sep);
    return folder === "prebuilds" ? isPortable || subfolder === platform : !UNUSED.test(path);
  };
  const wanted = new Map(LIBRARIES.map((name) => [name, cli]));
  for (const [name, user] of wanted) {
    const folder = findPackage(name, user);
    copyTree(folder, join(target, name), (path) => isWanted(relative(folder, path)));
    const { dependencies = {} } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    for (const needed of Object.keys(dependencies)) if (!wanted.has(needed)) wanted.set(needed, folder);
  }
}

/** `require.resolve` cannot find the package.json of a package that does not export it. */
function findPackage(name: string, user: string): string {
  const folder = (createRequire(join(user, "package.json")).resolve.paths(name) ?? [])
    .map((modules) => join(modules, name))
    .find((each) => existsSync(join(each, "package.json")));
  if (folder) return realpathSync(folder);
  throw new BacktrailError(
    "incomplete_install",
    `${user} needs ${name}, which is missing. Reinstall Backtrail.`,
  );
}
