import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

/** Deep enough for `SearchResult.results.hits.outcome.status`. */
const MOST_DEPTH = 4;

/** Each export of each published entry point, with the names of its members and of theirs. */
export function exportsOf(root: string): Record<string, string[]> {
  const entries = readdirSync(join(root, "packages")).flatMap((folder) => {
    const manifest = JSON.parse(readFileSync(join(root, "packages", folder, "package.json"), "utf8"));
    return Object.entries(manifest.private ? {} : (manifest.exports ?? {}))
      .filter(([path, targets]) => targets["backtrail-source"] && !path.startsWith("./internal"))
      .map(([path, targets]) => ({
        name: manifest.name + path.slice(1),
        file: join(root, "packages", folder, targets["backtrail-source"]),
      }));
  });
  const { options } = ts.convertCompilerOptionsFromJson(
    JSON.parse(readFileSync(join(root, "tsconfig.json"), "utf8")).compilerOptions,
    root,
  );
  const program = ts.createProgram(
    entries.map(({ file }) => file),
    options,
  );
  const checker = program.getTypeChecker();
  const exported = entries.flatMap(({ name, file }) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))).map((alias) => {
      const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
      const type =
        symbol.flags & ts.SymbolFlags.Type
          ? checker.getDeclaredTypeOfSymbol(symbol)
          : checker.getTypeOfSymbol(symbol);
      return { name: `${name} ${alias.name}`, type };
    }),
  );
  const named = new Set(exported.map(({ type }) => type));

  const isPublic = (member) =>
    !/^(?:#|__[#@])/.test(member.name) &&
    !member.getJsDocTags().some((tag) => tag.name === "internal") &&
    !member.declarations?.every((each) => each.getSourceFile().fileName.includes("node_modules"));
  function membersOf(type, depth): string[] {
    // A type that is exported has a line of its own.
    if (depth > MOST_DEPTH || (depth > 1 && named.has(type))) return [];
    if (type.isUnion()) return type.types.flatMap((each) => membersOf(each, depth));
    if (checker.isArrayType(type)) return membersOf(checker.getTypeArguments(type)[0], depth);
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) || checker.isTupleType(type))
      return [];
    const parameters = type.getCallSignatures().flatMap((signature) =>
      signature.parameters
        .map((each) => checker.getTypeOfSymbol(each))
        // The methods of `Memory` have their parameters as one tuple.
        .flatMap((each) =>
          checker.isTupleType(each) && signature.declaration?.parameters[0]?.dotDotDotToken
            ? checker.getTypeArguments(each)
            : each,
        )
        .flatMap((each, at) => within(`(${at})`, each, depth)),
    );
    return [
      ...parameters,
      ...type
        .getProperties()
        .filter(isPublic)
        .flatMap((each) => within(each.name, checker.getTypeOfSymbol(each), depth)),
    ];
  }
  function within(name, type, depth) {
    return [name, ...membersOf(type, depth + 1).map((inner) => `${name}.${inner}`)];
  }
  return Object.fromEntries(exported.map(({ name, type }) => [name, membersOf(type, 1)]));
}
