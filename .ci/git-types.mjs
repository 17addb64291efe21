// Writes the library's types for an install from git. TypeScript 7 emits them in seconds, where tsup takes minutes.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path/posix";

const EMITTED = "dist/emitted";
const SHIPPED = "dist/types";
const IMPORT = /(?<=\bfrom "|\bimport\("|^import ")(?:\.\.?|@backtrail)\/[^"]+(?=")/gm;

const exportsOf = (folder) => JSON.parse(readFileSync(`packages/${folder}/package.json`, "utf8")).exports;

/** The module behind a name such as `@backtrail/schema/log`, as a path below `packages/` with no extension. */
function entryOf(specifier) {
  const [, folder, ...path] = specifier.split("/");
  return join(folder, exportsOf(folder)[[".", ...path].join("/")]["backtrail-source"]).replace(/\.ts$/, "");
}

// The sibling packages are not installed beside the library, so each import of one becomes a relative path.
// The loop also visits the modules that it adds, so it ships all that the entries need and nothing else.
function shipTypes(entries) {
  const modules = new Set(entries);
  for (const module of modules) {
    const types = readFileSync(`${EMITTED}/${module}.d.ts`, "utf8").replace(IMPORT, (specifier) => {
      const imported = specifier.startsWith(".")
        ? join(dirname(module), specifier.replace(/\.js$/, ""))
        : entryOf(specifier);
      modules.add(imported);
      return `./${relative(dirname(module), imported)}.js`;
    });
    // From TypeScript 6 on, a project sees Node's types only when something asks for them.
    const header = entries.includes(module) ? '/// <reference types="node" />\n' : "";
    mkdirSync(dirname(`${SHIPPED}/${module}`), { recursive: true });
    writeFileSync(`${SHIPPED}/${module}.d.ts`, header + types);
  }
}

rmSync(SHIPPED, { recursive: true, force: true });
execFileSync(
  process.execPath,
  ["node_modules/typescript-7/bin/tsc", "--project", ".ci/tsconfig.types.json", "--outDir", EMITTED],
  { stdio: "inherit" },
);
shipTypes(Object.keys(exportsOf("memory")).map((path) => entryOf(`@backtrail/memory${path.slice(1)}`)));
rmSync(EMITTED, { recursive: true });
