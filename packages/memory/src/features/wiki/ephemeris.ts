import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { BacktrailError, RECALL_START } from "@backtrail/schema";
import { writeAtomic } from "@backtrail/schema/files";
import { expandHome } from "@backtrail/schema/log";
import { adoptPages, type DocumentSource, openWiki, readDocuments } from "@backtrail/wiki";
import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import type { Settings } from "../../core/settings.js";
import type { Workspace } from "../../core/workspace.js";
import { checkWritable } from "../../core/writable.js";
import { checkWikiSection, sourceSchema } from "./config.js";
import { writeAndIndex } from "./index-pages.js";
import { wikiPaths } from "./location.js";
import type { WikiWriteOptions } from "./options.js";
import type { EphemerisImport } from "./schemas.js";

const globs = z.array(z.string()).nullish();
const theirSource = z.object({
  id: z.string(),
  kind: z.enum(["native-transcript", "session-docs", "arbitrary-md"]),
  root: z.string().default(""),
  scope: z.object({ include: globs, exclude: globs }).nullish(),
  dir_pattern: z.string().nullish(),
  extractors: z.record(z.string(), z.object({ sections: z.array(z.string()).default([]) })).nullish(),
});
const theirConfig = z.object({
  wiki_root: z.string().nullish(),
  cursor_path: z.string().nullish(),
  sources: z.array(z.unknown()).default([]),
});
const theirCursors = z.object({
  sources: z.record(
    z.string(),
    z.record(z.string(), z.object({ last_seen_mtime: z.number(), last_run_id: z.string().optional() })),
  ),
});
const LARGEST_INSTRUCTIONS = 64 * 1024;

export async function importEphemeris(
  workspace: Workspace,
  path: string | undefined,
  { dryRun = false }: WikiWriteOptions,
): Promise<EphemerisImport> {
  checkWritable(workspace);
  const { settings } = workspace;
  const { env } = settings;
  const given = resolve(expandHome(path ?? "~/.claude/ephemeris", settings.env));
  const isFile = statSync(given, { throwIfNoEntry: false })?.isFile();
  const folder = isFile ? dirname(given) : given;
  const at = (place: string) => resolve(folder, expandHome(place, settings.env));
  const configFile = isFile ? given : at("config.json");
  const config = readJson(configFile, theirConfig);
  if (typeof config === "string")
    throw new BacktrailError(
      "invalid_config",
      `${configFile} cannot be imported: ${config}. Correct it, or move it away.`,
    );
  const isWikiItself = ["topics", "entities", "DECISIONS.md"].some((name) => existsSync(at(name)));
  const from = isWikiItself ? folder : at(env.EPHEMERIS_WIKI_ROOT || config?.wiki_root || "wiki");
  if (!config && !existsSync(from))
    throw new BacktrailError(
      "source_not_found",
      `${folder} holds no ephemeris wiki or config. Give the path of its folder.`,
    );

  const warnings: string[] = existsSync(from)
    ? []
    : [`${from} does not exist, so there were no pages to import.`];
  const sources = (config?.sources ?? []).flatMap((source, index) => {
    const { data, error } = theirSource.safeParse(source);
    if (error) warnings.push(`Source ${index + 1} of ${configFile} was left out: ${problemOf(error)}.`);
    return data ?? [];
  });
  const documents = sources.flatMap(({ id, kind, root, dir_pattern: pattern, extractors }) => {
    if (kind === "native-transcript") return [];
    const dirPattern = pattern?.replaceAll("(?P<", "(?<").replaceAll("\\Z", "$") || undefined;
    const { data, error } = sourceSchema.safeParse({
      kind,
      root: root && at(root),
      dirPattern,
      extractors: extractors ?? undefined,
    });
    if (error) warnings.push(`The source ${JSON.stringify(id)} was left out: ${problemOf(error)}.`);
    return data ? { id, source: data } : [];
  });
  const scopes = sources.filter(({ kind }) => kind === "native-transcript").map(({ scope }) => scope);
  const section = {
    // One source that takes every directory lets them all in.
    include: scopes.every((scope) => scope?.include?.length)
      ? scopes.flatMap((scope) => scope?.include ?? [])
      : [],
    exclude: scopes.flatMap((scope) => scope?.exclude ?? []),
    sources: documents.map(({ source }) => source),
  };
  const cursors = documentCursors(at(config?.cursor_path || "cursor.json"), documents, warnings);
  const instructions = [env.EPHEMERIS_SCHEMA_PATH, "schema.md", join(from, "SCHEMA.md")]
    .flatMap((place) => (place && existsSync(at(place)) ? readFileSync(at(place), "utf8") : []))
    .find((text) => text.trim() && text.length <= LARGEST_INSTRUCTIONS);

  const added = addedSettings(settings, section);
  const pages = openWiki({ root: from }).pages();
  const changes = await writeAndIndex(workspace, (wiki) =>
    adoptPages(wiki, pages, { cursors, instructions, dryRun }),
  );
  if (!dryRun && Object.keys(added).length > 0) saveSettings(settings, added);
  const root = wikiPaths(settings).root;
  return {
    marker: RECALL_START,
    root,
    dryRun,
    from,
    ...changes,
    settings: Object.keys(added),
    cursors: cursors.size,
    warnings,
  };
}

function problemOf({ issues: [issue] }: z.ZodError): string {
  return `in "${toDotPath(issue?.path ?? [])}": ${issue?.message}`;
}

/** Undefined when the file is missing, and the reason when it is of no use. */
function readJson<Value>(file: string, schema: z.ZodType<Value>): Value | string | undefined {
  if (!existsSync(file)) return undefined;
  try {
    const { data, error } = schema.safeParse(JSON.parse(readText(file)));
    return error ? problemOf(error) : data;
  } catch (error) {
    return (error as Error).message;
  }
}

function readText(file: string): string {
  const bytes = readFileSync(file);
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}

/**
 * The documents that were ingested as they stand. Cursors of transcripts are never taken, since ephemeris marked
 * them done without reading their text. Nor are those of a backfill, or those that two folders share.
 */
function documentCursors(
  file: string,
  sources: readonly { id: string; source: DocumentSource }[],
  warnings: string[],
): Map<string, string> {
  const theirs = readJson(file, theirCursors);
  if (typeof theirs === "string")
    warnings.push(`${file} was passed over, so every document is pending: ${theirs}.`);
  if (typeof theirs !== "object") return new Map();
  return new Map(
    sources.flatMap(({ id, source }) => {
      const documents = existsSync(source.root) ? readDocuments(source) : [];
      return documents.flatMap((document): [string, string][] => {
        const isInFolder = source.kind === "arbitrary-md" && dirname(document.path) === source.root;
        const seen = theirs.sources[id]?.[isInFolder ? basename(source.root) : document.id];
        const isShared = documents.some((other) => other !== document && other.id === document.id);
        const isDone =
          seen?.last_run_id !== "backfill" && (seen?.last_seen_mtime ?? 0) * 1000 + 1 >= document.modifiedAt;
        return isDone && !isShared ? [[document.path, document.cursor]] : [];
      });
    }),
  );
}

/** The lists of the `wiki` section that gain something, each with all that it will hold. */
function addedSettings(
  settings: Settings,
  section: Record<"include" | "exclude" | "sources", unknown[]>,
): Record<string, unknown[]> {
  const own = checkWikiSection(settings);
  const nameOf = (item: unknown) =>
    expandHome(typeof item === "string" ? item : (item as DocumentSource).root, settings.env);
  return Object.fromEntries(
    (["include", "exclude", "sources"] as const).flatMap((key) => {
      const names = new Set(own[key].map(nameOf));
      const more = section[key].filter((item) => !names.has(nameOf(item)) && names.add(nameOf(item)));
      return more.length > 0 ? [[key, [...own[key], ...more]]] : [];
    }),
  );
}

function saveSettings(settings: Settings, added: Record<string, unknown[]>): void {
  const exists = existsSync(settings.paths.config);
  const file = exists ? realpathSync(settings.paths.config) : settings.paths.config;
  const config = JSON.parse((exists && readText(file).trim()) || "{}");
  settings.config.wiki = { ...config.wiki, ...added };
  writeAtomic(file, `${JSON.stringify({ ...config, wiki: settings.config.wiki }, null, 2)}\n`);
}
