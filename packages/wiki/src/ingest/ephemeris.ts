import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { decodeText, writeAtomic } from "@backtrail/schema/files";
import { expandHome } from "@backtrail/schema/log";
import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { checkWikiSection, sourceSchema, type WikiHost } from "../config.js";
import type { Page } from "../pages/names.js";
import { openWiki } from "../storage/wiki.js";
import { type DocumentSource, readDocuments } from "./documents.js";

/** What {@link readEphemeris} found. `adoptPages` takes its pages, cursors and instructions. */
export interface EphemerisWiki {
  /** The folder of its pages. */
  from: string;
  pages: Page[];
  /** The documents that it has ingested. */
  cursors: Map<string, string>;
  instructions: string | undefined;
  /** The lists of config.json's `wiki` section that gain something, each with all that it will hold. */
  settings: Record<string, unknown[]>;
  warnings: string[];
}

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

/** Reads the wiki, sources and cursors of ephemeris from its folder or config file, and changes nothing. */
export function readEphemeris(host: WikiHost, path = "~/.claude/ephemeris"): EphemerisWiki {
  const { env } = host;
  const given = resolve(expandHome(path, env));
  const isFile = statSync(given, { throwIfNoEntry: false })?.isFile();
  const folder = isFile ? dirname(given) : given;
  const at = (place: string) => resolve(folder, expandHome(place, env));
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
    // If any source includes every directory, the merged source does too.
    include: scopes.every((scope) => scope?.include?.length)
      ? scopes.flatMap((scope) => scope?.include ?? [])
      : [],
    exclude: scopes.flatMap((scope) => scope?.exclude ?? []),
    sources: documents.map(({ source }) => source),
  };
  const cursors = documentCursors(at(config?.cursor_path || "cursor.json"), documents, warnings);
  const instructions = [env.EPHEMERIS_SCHEMA_PATH, "schema.md", join(from, "SCHEMA.md")]
    .flatMap((place) => (place && existsSync(at(place)) ? decodeText(readFileSync(at(place))) : []))
    .find((text) => text.trim() && text.length <= LARGEST_INSTRUCTIONS);

  const pages = openWiki({ root: from }).pages();
  return { from, pages, cursors, instructions, settings: addedSettings(host, section), warnings };
}

function problemOf({ issues: [issue] }: z.ZodError): string {
  return `in "${toDotPath(issue?.path ?? [])}": ${issue?.message}`;
}

/** Undefined when the file is missing, and the reason when it is of no use. */
function readJson<Value>(file: string, schema: z.ZodType<Value>): Value | string | undefined {
  if (!existsSync(file)) return undefined;
  try {
    const { data, error } = schema.safeParse(JSON.parse(decodeText(readFileSync(file))));
    return error ? problemOf(error) : data;
  } catch (error) {
    return (error as Error).message;
  }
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

function addedSettings(
  host: WikiHost,
  section: Record<"include" | "exclude" | "sources", unknown[]>,
): Record<string, unknown[]> {
  const own = checkWikiSection(host);
  const nameOf = (item: unknown) =>
    expandHome(typeof item === "string" ? item : (item as DocumentSource).root, host.env);
  return Object.fromEntries(
    (["include", "exclude", "sources"] as const).flatMap((key) => {
      const names = new Set(own[key].map(nameOf));
      const more = section[key].filter((item) => !names.has(nameOf(item)) && names.add(nameOf(item)));
      return more.length > 0 ? [[key, [...own[key], ...more]]] : [];
    }),
  );
}

/** Writes keys of the `wiki` section to config.json, and keeps all else in it. */
export function saveWikiSettings(host: WikiHost, added: Record<string, unknown[]>): void {
  const exists = existsSync(host.paths.config);
  const file = exists ? realpathSync(host.paths.config) : host.paths.config;
  const config = JSON.parse((exists && decodeText(readFileSync(file)).trim()) || "{}");
  host.config.wiki = { ...config.wiki, ...added };
  writeAtomic(file, `${JSON.stringify({ ...config, wiki: host.config.wiki }, null, 2)}\n`);
}
