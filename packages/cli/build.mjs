import { createHash } from "node:crypto";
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
  noExternal: [/^(?!@photostructure\/sqlite|@qdrant\/|@huggingface\/)/],
  esbuildOptions(options) {
    options.conditions = ["backtrail-source"];
  },
};

await build({
  ...shared,
  entry: { main: "src/main.ts", worker: "../memory/src/workers/worker.ts" },
  clean: true,
  target: "node20",
  minify: true,
  define: { "import.meta.url": "importMetaUrl" },
  banner: { js: '"use strict";const importMetaUrl=require("node:url").pathToFileURL(__filename).href;' },
});
const program = readFileSync("dist/main.js", "utf8")
  // Code that comes from V8's cache cannot use `import()`, so the launcher lends its own.
  .replace(/(?<![\w.$])import\(/g, "importModule(")
  // esbuild escapes other characters in strings, but not in regular expressions.
  .replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
writeFileSync("dist/main.js", program);

await build({
  ...shared,
  entry: { bin: "src/bin.ts" },
  // Old enough that any Node can print that it is too old.
  target: "node12.20",
  treeshake: true,
  define: { BUILD_ID: JSON.stringify(createHash("sha256").update(program).digest("hex").slice(0, 24)) },
});
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
await bundleDemo("dist/demo.json");
