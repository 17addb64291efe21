// Writes the library's types for an install from git. TypeScript 7 emits them in seconds, where tsup takes minutes.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path/posix";

const EMITTED = "dist/emitted";
const SHIPPED = "dist/types";
const IMPORT = /(?<=\bfrom "|\bimport\("|^import ")(?:\.|@backtrail\/|zod\b)[^"]*(?=")/gm;

const exportsOf = (folder) => JSON.parse(readFileSync(`packages/${folder}/package.json`, "utf8")).exports;

/** The module behind a name such as `@backtrail/schema/log`, as a path among the emitted files, with no extension. */
function entryOf(specifier) {
  if (specifier.startsWith("zod")) return `${specifier}/index`;
  const [, folder, ...path] = specifier.split("/");
  return join(folder, exportsOf(folder)[[".", ...path].join("/")]["backtrail-source"]).replace(/\.ts$/, "");
}

// zod is bundled, and its types come along. As a dependency it can break a global install: npm unpacks dependencies
// while it builds the package, and with `--global` that build replaces the very folder that they go into.
function addZodTypes() {
  const filter = (path) => path.endsWith(".d.ts") || statSync(path).isDirectory();
  cpSync("node_modules/zod", `${EMITTED}/zod`, { recursive: true, filter });
  // A schema's type names zod's minor version. Only `any` there accepts schemas that another version of zod made.
  const version = "export declare const version: { major: 4; minor: any; patch: number };\n";
  writeFileSync(`${EMITTED}/zod/v4/core/versions.d.ts`, version);
}

// The sibling packages and zod are not installed beside the library, so each import of one becomes a relative path.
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
addZodTypes();
shipTypes(Object.keys(exportsOf("memory")).map((path) => entryOf(`@backtrail/memory${path.slice(1)}`)));
rmSync(EMITTED, { recursive: true });
