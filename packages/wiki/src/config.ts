import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { type Env, type ExclusionTest, exclusionsOf, expandHome } from "@backtrail/schema/log";
import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { type Document, type DocumentSource, readDocuments } from "./ingest/documents.js";
import { listedPages } from "./storage/listed.js";

/** The data folder that a wiki belongs to. */
export interface WikiHost {
  env: Env;
  /** The data folder, and its config.json. */
  paths: { data: string; config: string };
  config: { wiki: unknown };
  /** Null when nothing is excluded. */
  isExcluded: ExclusionTest | null;
}

const names = z.array(z.string().min(1)).default([]);

export const sourceSchema = z.strictObject({
  kind: z.enum(["arbitrary-md", "session-docs"]),
  root: z.string().min(1),
  dirPattern: z.string().refine(isPattern, "This is not a JavaScript regular expression").optional(),
  extractors: z.record(z.string(), z.strictObject({ sections: z.array(z.string()) })).optional(),
});

const configSchema = z.strictObject({
  folder: z.string().trim().min(1).optional(),
  include: names,
  exclude: names,
  ignore: names,
  sources: z.array(sourceSchema).default([]),
});

/** The `wiki` section of config.json, ready for use. */
export interface WikiConfig {
  /** Whether `include` and `exclude` let a working directory in. */
  covers(cwd: string | undefined): boolean;
  ignore: string[];
  sources: DocumentSource[];
  /** The folder that the user chose for the pages. */
  folder?: string;
}

function isPattern(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern));
  } catch {
    return false;
  }
}

export function checkWikiSection({ paths, config }: WikiHost): z.output<typeof configSchema> {
  const { data, error } = configSchema.safeParse(config.wiki);
  if (data) return data;
  const problems = error.issues.map(
    ({ path, message }) => `in "${toDotPath(["wiki", ...path])}": ${message}`,
  );
  throw new BacktrailError(
    "invalid_config",
    `${paths.config} is invalid: ${problems.join("; ")}. Correct the file and try again.`,
  );
}

/** Checks the `wiki` section of config.json, and resolves its paths. */
export async function loadWikiConfig(host: WikiHost): Promise<WikiConfig> {
  const { folder, include, exclude, ignore, sources } = checkWikiSection(host);
  const matcher = (globs: string[]) =>
    exclusionsOf({ directories: globs.map((glob) => expandHome(glob, host.env)), projects: [] });
  const [isIncluded, isExcluded] = [await matcher(include), await matcher(exclude)];
  return {
    covers: (cwd) => (isIncluded?.({ cwd }) ?? true) && !isExcluded?.({ cwd }),
    ignore,
    folder: folder && resolve(host.paths.data, expandHome(folder, host.env)),
    sources: sources.map((each) => ({
      ...each,
      root: resolve(host.paths.data, expandHome(each.root, host.env)),
    })),
  };
}

/** The units of the configured sources. A folder that is missing, as on an unmounted disk, gives a warning. */
export function configuredDocuments(host: WikiHost, config: WikiConfig, warnings: string[] = []): Document[] {
  const documents = config.sources.flatMap((source) => {
    if (existsSync(source.root)) return readDocuments(source, (why) => warnings.push(why));
    warnings.push(`${source.root} does not exist. ${host.paths.config} names it under "wiki.sources".`);
    return [];
  });
  // A vault can be both a source and the wiki's home, and a page must not quote itself.
  const { folder } = config;
  const own = new Set(folder ? listedPages(folder).map((page) => resolve(folder, page)) : []);
  const wanted = documents.filter(({ path }) => !own.has(path) && !host.isExcluded?.({ cwd: path }));
  return [...new Map(wanted.map((document) => [document.path, document])).values()];
}
