import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

/** Deep enough for `openMemory` and its `().search.().results.hits.ref`. */
const MOST_DEPTH = 6;

/**
 * The exports of the published entry points, each with the paths of its members. In a path, `(0)` is a
 * function's first parameter and `()` is its result. Only the names that `namesIn` gives for a package's
 * folder are followed, so the names of types and of files never matter.
 */
export function exportsOf(root: string, namesIn: (folder: string) => Set<string>): [string, string[]][] {
  const entries = readdirSync(join(root, "packages")).flatMap((folder) => {
    const manifest = JSON.parse(readFileSync(join(root, "packages", folder, "package.json"), "utf8"));
    return Object.entries(manifest.private ? {} : (manifest.exports ?? {}))
      .filter(([, targets]) => targets["backtrail-source"])
      .map(([path, targets]) => ({
        name: manifest.name + path.slice(1),
        file: join(root, "packages", folder, targets["backtrail-source"]),
        names: namesIn(folder),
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

  const isPublic = (member) =>
    !member.getJsDocTags().some((tag) => tag.name === "internal") &&
    !member.declarations?.every((each) => each.getSourceFile().fileName.includes("node_modules"));
  const parametersOf = (signature) =>
    signature.parameters
      .map((each) => checker.getTypeOfSymbol(each))
      // The methods of `Memory` have their parameters as one tuple.
      .flatMap((each) =>
        checker.isTupleType(each) && signature.declaration?.parameters[0]?.dotDotDotToken
          ? checker.getTypeArguments(each)
          : each,
      );

  function pathsIn(type, names, depth): string[] {
    if (depth > MOST_DEPTH) return [];
    if (type.isUnion()) return type.types.flatMap((each) => pathsIn(each, names, depth));
    if (checker.isArrayType(type) || /^(?:Promise|(?:Async)?(?:Generator|Iterable))$/.test(type.symbol?.name))
      return pathsIn(checker.getTypeArguments(type)[0], names, depth);
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) || checker.isTupleType(type))
      return [];
    const under = (step, inner) => pathsIn(inner, names, depth + 1).map((path) => `${step}.${path}`);
    return [
      ...type
        .getCallSignatures()
        .flatMap((signature) => [
          ...parametersOf(signature).flatMap((each, at) => under(`(${at})`, each)),
          ...under("()", signature.getReturnType()),
        ]),
      ...type
        .getProperties()
        .filter((member) => names.has(member.name) && isPublic(member))
        .flatMap((member) => [member.name, ...under(member.name, checker.getTypeOfSymbol(member))]),
    ];
  }

  return entries.flatMap(({ name, file, names }) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))
      .filter((alias) => names.has(alias.name))
      .map((alias) => {
        const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
        const type =
          symbol.flags & ts.SymbolFlags.Type
            ? checker.getDeclaredTypeOfSymbol(symbol)
            : checker.getTypeOfSymbol(symbol);
        // `openMemory` already lists the members of `Memory`.
        return [`${name} ${alias.name}`, alias.name === "Memory" ? [] : pathsIn(type, names, 1)];
      }),
  );
}
