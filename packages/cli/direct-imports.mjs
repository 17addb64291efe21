import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const REEXPORT = /^export \{([^}]*)\} from "([^"]+)";$/gm;
const IMPORT = /^import \{([^}]*)\} from "(@backtrail\/[^"]+)";$/gm;

/** The values in `a, type B, c as d`, each with its name before and after the `as`. */
function bindings(list) {
  const items = list.replace(/\/\/.*/g, "").split(",");
  return items
    .map((item) => item.trim().split(" as "))
    .flatMap(([from, to = from]) => (from && !from.startsWith("type ") ? { from, to } : []));
}

/** The file that a package's entry takes a name from, and the name that it has there. */
function originOf(entry, name) {
  for (const [, list, path] of readFileSync(entry, "utf8").matchAll(REEXPORT)) {
    const binding = bindings(list).find(({ to }) => to === name);
    if (binding && path.startsWith("."))
      return originOf(join(dirname(entry), path.replace(/js$/, "ts")), binding.from);
  }
  return { file: entry, name };
}

/**
 * Imports each name from the file that defines it. Through a package's entry, one name would set up every module of
 * that package that the bundle holds, also those that only another command uses.
 */
export const directImports = {
  name: "direct-imports",
  setup(bundler) {
    const entries = new Map();
    const origins = new Map();
    bundler.onLoad({ filter: /\.ts$/, namespace: "file" }, async ({ path }) => {
      let contents = readFileSync(path, "utf8");
      for (const [statement, list, specifier] of [...contents.matchAll(IMPORT)]) {
        if (!entries.has(specifier))
          entries.set(
            specifier,
            bundler.resolve(specifier, { kind: "import-statement", resolveDir: dirname(path) }),
          );
        const entry = (await entries.get(specifier)).path;
        if (!entry.endsWith(".ts")) continue;
        const imports = bindings(list).map(({ from, to }) => {
          const key = `${specifier} ${from}`;
          if (!origins.has(key)) origins.set(key, originOf(entry, from));
          const { file, name } = origins.get(key);
          return `import { ${name} as ${to} } from ${JSON.stringify(file)};`;
        });
        contents = contents.replace(statement, () => imports.join(""));
      }
      return { contents, loader: "ts" };
    });
  },
};
