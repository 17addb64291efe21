import { statSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { ReadEvent, TranscriptAdapter } from "@backtrail/adapters";
import { BacktrailError } from "@backtrail/schema";

export type Adapters = ReadonlyMap<string, TranscriptAdapter>;

const REQUIRED = {
  id: "string",
  globalKeys: "boolean",
  sessionVariable: "string",
  root: "function",
  accepts: "function",
  identify: "function",
  createParser: "function",
  decode: "function",
  readDocument: "function",
} as const;
const OPTIONAL = ["otherRoots", "ownerOf", "movedTo", "foldersOf", "assemble", "loadClient"] as const;
const FAILED: ReadEvent[] = [{ type: "skipped", reason: "adapter-error" }];

/** Adds each module's default export to `builtIn`. */
export async function withModules(builtIn: Adapters, modules: readonly string[]): Promise<Adapters> {
  const adapters = new Map(builtIn);
  const origins = new Map<string, string>();
  for (const path of modules) {
    const adapter = await adapterIn(path);
    const { id } = adapter;
    if (adapters.has(id))
      throw invalid(
        path,
        `takes the id "${id}", which belongs to ${origins.get(id) ?? "a built-in adapter"}`,
      );
    adapters.set(id, guarded(adapter, path));
    origins.set(id, path);
  }
  return adapters;
}

function invalid(path: string, problem: string, cause?: unknown): BacktrailError {
  const remedy = `Correct that, or take it out of "adapters" (in config.json or the options); its history is kept.`;
  return new BacktrailError("invalid_adapter", `The adapter module ${path} ${problem}. ${remedy}`, { cause });
}

function reasonOf(error: unknown): string {
  return String(error instanceof Error ? error.message : error)
    .split("\n", 1)
    .join("");
}

async function adapterIn(path: string): Promise<TranscriptAdapter> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw invalid(path, stats ? "is a folder, not a file" : "does not exist");
  const module: { default?: unknown } = await import(pathToFileURL(path).href).catch((cause) => {
    throw invalid(path, `cannot be loaded (${reasonOf(cause)})`, cause);
  });
  // A module compiled to CommonJS nests its default export.
  const given: unknown = Object(module.default).default ?? module.default;
  if (typeof given !== "object" || given === null)
    throw invalid(path, "has no adapter as its default export");
  const members = given as Record<string, unknown>;
  const wrong = [
    ...Object.entries(REQUIRED),
    ...OPTIONAL.flatMap((name) => (members[name] === undefined ? [] : [[name, "function"] as const])),
  ].filter(([name, type]) => typeof members[name] !== type);
  if (wrong.length > 0)
    throw invalid(path, `needs ${wrong.map(([name, type]) => `${name} as a ${type}`).join(", ")}`);
  if (!/^[a-z][a-z\d_-]{0,39}$/.test(String(members.id)))
    throw invalid(
      path,
      `has the id ${JSON.stringify(members.id)}, but an id is up to 40 small letters, digits, - and _`,
    );
  return given as TranscriptAdapter;
}

/** A record that breaks the adapter costs that record only. Any other failure names the module. */
function guarded(adapter: TranscriptAdapter, path: string): TranscriptAdapter {
  function named<Result>(member: string, call: () => Result): Result {
    try {
      return call();
    } catch (cause) {
      throw invalid(path, `failed in ${member}() (${reasonOf(cause)})`, cause);
    }
  }
  function listOr<Item>(fallback: Item[], call: () => Item[]): Item[] {
    try {
      return [...call()];
    } catch {
      return fallback;
    }
  }
  /** The same members, at any depth, with failures that name the module. */
  function withNamedFailures<Members extends object>(members: Members): Members {
    return new Proxy({} as Members, {
      get(_, name) {
        const member: unknown = Reflect.get(members, name);
        if (typeof member === "function")
          return (...given: unknown[]) => named(String(name), () => member.apply(members, given));
        return member instanceof Object && !Array.isArray(member) ? withNamedFailures(member) : member;
      },
    });
  }
  return {
    id: adapter.id,
    globalKeys: adapter.globalKeys,
    sessionVariable: adapter.sessionVariable,
    root: (...given) => named("root", () => resolve(adapter.root(...given))),
    otherRoots: (...given) =>
      named("otherRoots", () => (adapter.otherRoots?.(...given) ?? []).map((root) => resolve(root))),
    sharesRoot: adapter.sharesRoot,
    accepts: (segments, isDirectory) => named("accepts", () => adapter.accepts(segments, isDirectory)),
    identify: (...given) => adapter.identify(...given),
    ownerOf: (segments) => named("ownerOf", () => adapter.ownerOf?.(segments)),
    movedTo: adapter.movedTo?.bind(adapter),
    foldersOf: adapter.foldersOf?.bind(adapter),
    assemble: adapter.assemble?.bind(adapter),
    createParser(stream, saved) {
      const parser = named("createParser", () => adapter.createParser(stream, saved));
      return {
        push: (record) => listOr(FAILED, () => parser.push(record)),
        save: () => named("save", () => parser.save()),
      };
    },
    decode: (record) => listOr([], () => adapter.decode(record)),
    readDocument: (stream, text) => listOr(FAILED, () => adapter.readDocument(stream, text)),
    fields: adapter.fields && withNamedFailures(adapter.fields),
    async loadClient() {
      try {
        return withNamedFailures((await adapter.loadClient?.()) ?? { name: adapter.id });
      } catch (cause) {
        throw invalid(path, `failed in loadClient() (${reasonOf(cause)})`, cause);
      }
    },
  };
}
