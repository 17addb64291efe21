import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { published } from "./published.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const read = (...path) => readFileSync(join(root, ...path), "utf8");

/** What each package may import. A new package needs a line here. */
const LAYERS = {
  redact: [],
  ranking: [],
  schema: ["redact"],
  activity: ["schema", "ranking"],
  adapters: ["schema", "activity"],
  semantic: ["ranking"],
  archive: ["schema", "redact"],
  store: ["activity", "schema", "ranking", "redact"],
  cooccurrence: [],
  "causal-graph": ["schema", "ranking"],
  wiki: ["schema", "ranking", "redact"],
  memory: [
    "redact",
    "ranking",
    "schema",
    "activity",
    "adapters",
    "archive",
    "semantic",
    "store",
    "cooccurrence",
    "causal-graph",
    "wiki",
  ],
  mcp: ["memory", "schema"],
  explorer: ["memory", "schema", "ranking"],
  plugin: ["activity", "mcp", "memory", "schema"],
  cli: ["memory", "mcp", "explorer", "plugin", "schema"],
};

function sourcesOf(folder) {
  return readdirSync(join(root, "packages", folder, "src"), { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => ({ file, text: read("packages", folder, "src", file) }));
}

const changesets = readdirSync(join(root, ".changeset")).map((file) => read(".changeset", file));

describe.each(published)("$folder", ({ folder, manifest }) => {
  test("has a changelog, or a changeset that will start one", () => {
    const hasChangeset = changesets.some((text) => text.includes(`"${manifest.name}": `));
    expect(hasChangeset || existsSync(join(root, "packages", folder, "CHANGELOG.md"))).toBe(true);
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

test("an install from git gets the CLI's dependencies", () => {
  const dependenciesOf = (...folder) => JSON.parse(read(...folder, "package.json")).dependencies;
  expect(dependenciesOf()).toEqual(dependenciesOf("packages", "cli"));
});
