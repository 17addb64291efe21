// Rules for dependency-cruiser. They count imports of types and dynamic imports too.
import { readdirSync, readFileSync } from "node:fs";

const LIBRARIES = {
  redact: [],
  schema: ["redact"],
  ranking: [],
  activity: ["schema", "ranking"],
  adapters: ["schema", "activity"],
  cooccurrence: [],
  "causal-graph": ["schema", "ranking"],
  wiki: ["schema", "ranking", "redact"],
  semantic: ["ranking"],
  archive: ["schema", "redact"],
  store: ["schema", "ranking", "activity"],
};

/** What each package may import, if its package.json declares that too. One without a line here may import none. */
const PACKAGES = {
  ...LIBRARIES,
  memory: Object.keys(LIBRARIES),
  mcp: ["memory", "schema"],
  explorer: ["memory", "schema"],
  plugin: ["memory", "adapters", "activity", "schema"],
  cli: ["memory", "mcp", "explorer", "plugin", "schema"],
};

/** The folders of `memory`, lowest first. Each may import only itself and those before it. */
const LAYERS = ["core", "ingest", "read", "search", "features", "operations"];

const PRIVATE = ["bench", "testing"];
const packages = new URL("../packages/", import.meta.url);
const anyOf = (names) => `(${names.join("|")})`;
const rule = (name, from, to) => ({ name, severity: "error", from, to });

function packageRule(name, folder, allowed = []) {
  const { dependencies, devDependencies } = JSON.parse(
    readFileSync(new URL(`${name}/package.json`, packages), "utf8"),
  );
  const declared = allowed.filter((each) => `@backtrail/${each}` in { ...dependencies, ...devDependencies });
  return rule(
    "package-not-allowed-or-not-declared",
    { path: `^packages/${name}/${folder}/` },
    { path: "^packages/", pathNot: `^packages/${anyOf([name, ...declared])}/` },
  );
}

export default {
  forbidden: [
    rule("circle", {}, { circular: true }),
    rule("unresolved", {}, { couldNotResolve: true, path: "^(\\.|@backtrail/)" }),
    ...readdirSync(packages)
      .filter((name) => !PRIVATE.includes(name) && !name.startsWith("."))
      .map((name) => packageRule(name, "src", PACKAGES[name])),
    packageRule("explorer", "page", [...PACKAGES.explorer, "ranking"]),
    ...LAYERS.map((layer, at) =>
      rule(
        "layer-order",
        { path: `^packages/memory/src/${layer}/` },
        { path: "^packages/memory/", pathNot: `^packages/memory/src/${anyOf(LAYERS.slice(0, at + 1))}/` },
      ),
    ),
    rule(
      "feature-to-feature",
      { path: "^packages/memory/src/features/([^/]+)/" },
      { path: "^packages/memory/src/features/", pathNot: "^packages/memory/src/features/$1/" },
    ),
  ],
  options: {
    tsPreCompilationDeps: true,
    exclude: "node_modules|/dist/",
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["backtrail-source", "import", "node", "default"],
    },
  },
};
