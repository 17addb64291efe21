import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { describe, expect, test } from "vitest";

const root = fileURLToPath(new URL("..", import.meta.url));
const read = (...path) => readFileSync(join(root, ...path), "utf8");
const published = readdirSync(join(root, "packages"))
  .map((folder) => ({ folder, manifest: JSON.parse(read("packages", folder, "package.json")) }))
  .filter(({ manifest }) => !manifest.private);

/** What each package may import. A new package needs a line here. */
const LAYERS = {
  redact: [],
  ranking: [],
  schema: ["redact"],
  adapters: ["schema"],
  semantic: ["ranking"],
  store: ["schema", "ranking", "redact"],
  cooccurrence: [],
  "causal-graph": ["schema"],
  wiki: ["schema", "ranking", "redact"],
  memory: [
    "redact",
    "ranking",
    "schema",
    "adapters",
    "semantic",
    "store",
    "cooccurrence",
    "causal-graph",
    "wiki",
  ],
  mcp: ["memory", "schema"],
  explorer: ["memory", "schema", "ranking"],
  plugin: ["mcp", "memory", "schema"],
  cli: ["memory", "mcp", "explorer", "plugin", "schema"],
};

function sourcesOf(folder) {
  return readdirSync(join(root, "packages", folder, "src"), { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => ({ file, text: read("packages", folder, "src", file) }));
}

describe.each(published)("$folder", ({ folder, manifest }) => {
  test("passes publint", async () => {
    const { messages, pkg } = await publint({ pkgDir: join(root, "packages", folder), level: "warning" });
    expect(messages.map((message) => formatMessage(message, pkg, { color: false }))).toEqual([]);
  });

  test("imports only the layers below it, and declares them", () => {
    const declared = { ...manifest.dependencies, ...manifest.devDependencies };
    const isAllowed = (name) => LAYERS[folder].includes(name) && `@backtrail/${name}` in declared;
    const strays = sourcesOf(folder).flatMap(({ file, text }) =>
      [...text.matchAll(/^(?!\s*(?:\*|\/\/)).*(?:from |import\()"@backtrail\/([\w-]+)/gm)]
        .filter(([, name]) => !isAllowed(name))
        .map(([, name]) => `${file} imports ${name}`),
    );
    expect(LAYERS).toHaveProperty(folder);
    expect(strays).toEqual([]);
  });
});

test("the API reference builds without warnings", () => {
  const typedoc = join(root, "node_modules/typedoc/bin/typedoc");
  const { status, stdout, stderr } = spawnSync(process.execPath, [typedoc, "--emit", "none"], {
    cwd: root,
    encoding: "utf8",
  });
  expect(status, stdout + stderr).toBe(0);
});
