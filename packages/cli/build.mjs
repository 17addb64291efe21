import { readFileSync, writeFileSync } from "node:fs";
import { build } from "tsup";
import { bundleDemo } from "./demo/bundle.mjs";

// The CLI is bundled, and as CommonJS, because Node starts such a file much sooner than a tree of ES modules.
const shared = {
  config: false,
  format: "cjs",
  outExtension: () => ({ js: ".js" }),
  removeNodeProtocol: false,
  silent: true,
};

// Old enough that any Node can print that it is too old.
await build({ ...shared, entry: { bin: "src/bin.ts" }, clean: true, target: "node12.20" });
await build({
  ...shared,
  entry: { main: "src/main.ts", worker: "../memory/src/workers/worker.ts" },
  target: "node20",
  noExternal: [/^(?!@photostructure\/sqlite|@qdrant\/|@huggingface\/)/],
  minify: !process.env.NO_MINIFY,
  define: { "import.meta.url": "importMetaUrl" },
  banner: { js: '"use strict";const importMetaUrl=require("node:url").pathToFileURL(__filename).href;' },
  esbuildOptions(options) {
    options.conditions = ["backtrail-source"];
  },
});
// Code that comes from V8's cache cannot use `import()`, so the launcher lends its own.
writeFileSync(
  "dist/main.js",
  readFileSync("dist/main.js", "utf8").replace(/(?<![\w.$])import\(/g, "importModule("),
);
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
await bundleDemo("dist/demo.json");
