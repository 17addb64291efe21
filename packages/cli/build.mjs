import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "tsup";
import { bundleDemo } from "./demo/bundle.mjs";
import { directImports } from "./direct-imports.mjs";
import { collectLicenses } from "./licenses.mjs";

/** Heavy modules, each bundled into a file of its own that only a dynamic `import()` loads. */
const LAZY = {
  "@backtrail/mcp": "mcp",
  "@backtrail/explorer": "explorer",
  "age-encryption": "age",
  "@hpcc-js/wasm-graphviz": "graphviz",
  "@resvg/resvg-wasm": "resvg",
  "jsonc-parser": "jsonc",
  // As a dependency it would bring its peer, TypeScript. A global install from git unpacks the dependencies twice at
  // once into one folder, and with so many files that fails with ENOTEMPTY.
  "@qdrant/js-client-rest": "qdrant",
};

/** The main file of jsonc-parser is UMD, whose `require` calls a bundler cannot follow. */
const ES_MODULES = { "jsonc-parser": "jsonc-parser/lib/esm/main.js" };

const sourceOf = (name) =>
  name.startsWith("@backtrail/")
    ? `../${name.split("/")[1]}/src/index.ts`
    : fileURLToPath(import.meta.resolve(ES_MODULES[name] ?? name));

/** The entries of the library, as an install from git exports them. The servers hold nearly all of their code already. */
const LIBRARY = Object.fromEntries(
  Object.entries(JSON.parse(readFileSync("../memory/package.json", "utf8")).exports).map(([path, files]) => [
    `memory${path.slice(1).replaceAll("/", "-")}`,
    join("../memory", files["backtrail-source"]),
  ]),
);

const lazyImports = {
  name: "lazy-imports",
  setup(bundler) {
    // The wiki imports it statically, but is itself loaded on demand. So this file is CommonJS, which `require` loads too.
    bundler.onResolve({ filter: /^markdown-it$/ }, () => ({ path: "./markdown.js", external: true }));
    bundler.onResolve({ filter: /^[^.]/ }, ({ path, kind }) =>
      kind === "dynamic-import" && Object.hasOwn(LAZY, path)
        ? { path: `./${LAZY[path]}.mjs`, external: true }
        : undefined,
    );
  },
};

/** Dynamic imports that the small program never reaches: outcomes, opening and building the wiki, and resume and restore. */
const UNREACHED = /(?:hit-outcomes|features.wiki.(?:pages|build)|adapters.src.\w+.client)\.js$/;

/** Empties every family of operations but one, and leaves out those imports and what the CLI's own commands would import. */
const onlyFamily = (family) => ({
  name: "without-other-commands",
  setup(bundler) {
    bundler.onResolve({ filter: /^[.@]/ }, ({ path, importer, kind }) => {
      if (/operations[/\\]table\.ts$/.test(importer) && path !== `./${family}.js`)
        return { path: join(dirname(importer), path.replace(/js$/, "ts")), namespace: "emptied" };
      return kind === "dynamic-import" &&
        (/commands[/\\][\w-]+\.ts$/.test(importer) || UNREACHED.test(join(dirname(importer), path)))
        ? { path, external: true }
        : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: "emptied" }, ({ path }) => ({
      contents: readFileSync(path, "utf8")
        .match(/^export const \w+ = \{/gm)
        .map((start) => `${start}};`)
        .join("\n"),
    }));
  },
});

/** Leaves out what the adapters load only for resume, restore, doctor and the imports. */
const withoutClients = {
  name: "without-clients",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/client\.js$/ }, ({ path, kind }) =>
      kind === "dynamic-import" ? { path, external: true } : undefined,
    );
  },
};

/** The hook loads the code that opens the index only when it must search. */
const searchApart = {
  name: "search-apart",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/search\.js$/ }, ({ kind }) =>
      kind === "dynamic-import" ? { path: "./hook-search.js", external: true } : undefined,
    );
  },
};

const licenses = collectLicenses();

// The CLI is bundled, and as CommonJS, because Node starts such a file much sooner than a tree of ES modules.
const shared = {
  config: false,
  format: "cjs",
  outExtension: () => ({ js: ".js" }),
  removeNodeProtocol: false,
  silent: true,
  noExternal: [/^(?!@photostructure\/sqlite|@huggingface\/)/],
  esbuildPlugins: [lazyImports, directImports, licenses.plugin],
  esbuildOptions(options) {
    options.conditions = ["backtrail-source"];
  },
};

const minified = {
  ...shared,
  target: "node20",
  minify: true,
  define: { "import.meta.url": "importMetaUrl" },
  banner: { js: '"use strict";const importMetaUrl=require("node:url").pathToFileURL(__filename).href;' },
};

await build({
  ...minified,
  entry: {
    main: "src/main.ts",
    indexer: "../mcp/src/indexer.ts",
    "explorer-thread": "../explorer/src/background/thread.ts",
  },
  clean: true,
});
await build({
  ...minified,
  entry: { worker: "../memory/src/worker.ts" },
  esbuildPlugins: [withoutClients, ...shared.esbuildPlugins],
});
await build({
  ...minified,
  entry: { markdown: sourceOf("markdown-it") },
  footer: { js: "module.exports=module.exports.default;" },
});
await build({
  ...minified,
  banner: {},
  entry: { "hook-main": "../plugin/src/hooks/main.ts" },
  esbuildPlugins: [searchApart, ...shared.esbuildPlugins],
});
await build({
  ...minified,
  entry: { "hook-search": "../plugin/src/hooks/hints/search.ts" },
  esbuildPlugins: [onlyFamily("hints"), withoutClients, ...shared.esbuildPlugins],
});
// Reading a program of twice the size would cost every search several milliseconds.
await build({
  ...minified,
  entry: { recall: "src/main.ts" },
  esbuildPlugins: [onlyFamily("find"), withoutClients, ...shared.esbuildPlugins],
});
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
const buildId = createHash("sha256");
for (const file of ["dist/main.js", "dist/recall.js", "dist/hook-main.js", "dist/hook-search.js"]) {
  const program = readFileSync(file, "utf8")
    // Code that comes from V8's cache cannot use `import()`, so the launcher lends its own.
    .replace(/(?<![\w.$])import\(/g, "importModule(")
    // esbuild escapes other characters in strings, but not in regular expressions.
    .replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  // Under `require`, nobody lends one.
  writeFileSync(file, `${program}\nvar importModule=importModule||(name=>import(name));`);
  buildId.update(program);
}

await build({
  ...shared,
  entry: { bin: "src/bin.ts", hook: "src/launch/hook.ts" },
  // Old enough that any Node can print that it is too old.
  target: "node12.20",
  treeshake: true,
  define: {
    BUILD_ID: JSON.stringify(buildId.digest("hex").slice(0, 24)),
    QUICK_COMMANDS: JSON.stringify(createRequire(import.meta.url)("./dist/recall.js").QUICK_COMMANDS),
  },
});
await build({
  ...shared,
  format: "esm",
  outExtension: () => ({ js: ".mjs" }),
  entry: {
    ...Object.fromEntries(Object.entries(LAZY).map(([name, file]) => [file, sourceOf(name)])),
    ...LIBRARY,
  },
  target: "node20",
  minify: true,
  // In one file, esbuild delays zod for the sake of a dynamic import, and the MCP SDK then uses it too early.
  splitting: true,
  banner: {
    js: 'import{createRequire as __require}from"node:module";const require=__require(import.meta.url);',
  },
});
writeFileSync("dist/licenses.txt", licenses.text());
await cp("../plugin/skills", "dist/skills", { recursive: true });
if (existsSync("../explorer/dist/page")) {
  await cp("../explorer/dist/page", "dist/page", { recursive: true });
  writeFileSync("dist/page/package.json", '{ "type": "module" }\n');
}
await cp("../memory/assets", "dist/assets", { recursive: true });
await cp(sourceOf("@resvg/resvg-wasm/index_bg.wasm"), "dist/assets/resvg.wasm");
await bundleDemo("dist/demo.json");
