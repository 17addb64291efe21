import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseRecords, type ThreadFacts } from "@backtrail/schema";
import { decodeText } from "@backtrail/schema/files";
import { arrayOf, countOf, jsonOf, objectOf, stringOf } from "../parsing/fields.js";
import { headRecords } from "../reading/head.js";
import { readLines } from "../reading/lines.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { spawnOf, unwrap } from "./envelope.js";

const TITLES = "session_index.jsonl";
const IMPORTS = "external_agent_session_imports.json";
const ROLLOUT = /(?<=.)\.jsonl(?:\.zst)?$/;
const IDS_IN_NAME = /([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?:_([0-9a-f-]{36}))?$/i;

/** Whether a path below `~/.codex` holds history, or may lead to some. */
export function accepts(segments: readonly string[], isDirectory: boolean): boolean {
  const [top] = segments;
  if (top === "sessions" || top === "archived_sessions")
    return isDirectory || ROLLOUT.test(segments.at(-1) ?? "");
  return !isDirectory && segments.length === 1 && (top === TITLES || top === IMPORTS);
}

/** What an accepted file holds. The id in `session_meta` wins over the file's name. */
export function identify(root: string, segments: readonly string[]): StreamIdentity[] {
  const path = join(root, ...segments);
  if (segments[0] === TITLES) return titles(path);
  if (segments[0] === IMPORTS) return imports(path);
  // While both forms exist, the compressed one may be unfinished or stale.
  if (path.endsWith(".zst") && existsSync(path.slice(0, -".zst".length))) return [];
  const meta = metaOf(path);
  if (!meta) return [];
  const stem = basename(path).replace(ROLLOUT, "");
  const [, namedId, laterId] = IDS_IN_NAME.exec(stem) ?? [];
  const id = stringOf(meta.id) ?? namedId ?? stem;
  const rootId = rootOf(meta, dirname(path));
  if (rootId !== undefined) return [{ sessionId: rootId, role: `agent/${id}`, format: "lines" }];
  return [{ sessionId: id, role: laterId ? `main/${laterId}` : "main", format: "lines" }];
}

/** Empty when the file has records but no header; undefined when it has no whole line yet. */
function metaOf(path: string): TranscriptRecord | undefined {
  let meta: TranscriptRecord | undefined;
  for (const record of headRecords(path)) {
    const { kind, body } = unwrap(record);
    if (kind === "session_meta") return body;
    meta = {};
  }
  return meta;
}

/** Old clients name only the parent, so a nested agent's ancestors are looked up beside it. */
function rootOf(meta: TranscriptRecord, folder: string, hops = 8): string | undefined {
  const spawned = spawnOf(meta);
  if (!spawned) return undefined;
  const named = stringOf(meta.session_id);
  if (named !== undefined && named !== meta.id) return named;
  const { parentId, spawn } = spawned;
  if (countOf(spawn.depth) < 2 || hops === 0) return parentId;
  const name = readdirSync(folder).find((each) => each.replace(ROLLOUT, "").endsWith(parentId));
  const parent = name === undefined ? undefined : metaOf(join(folder, name));
  return (parent && rootOf(parent, folder, hops - 1)) ?? parentId;
}

function titles(path: string): StreamIdentity[] {
  const latest = new Map<string, string>();
  for (const { lines } of readLines(path)) {
    for (const line of lines) {
      for (const record of Buffer.isBuffer(line) ? parseRecords(line.toString()).records : []) {
        const id = stringOf(record.id);
        if (id !== undefined) latest.set(id, JSON.stringify(record));
      }
    }
  }
  return [...latest].map(([sessionId, excerpt]) => ({
    sessionId,
    role: `side/${TITLES}`,
    format: "json",
    excerpt,
  }));
}

/** Codex lists here the threads that it made from other clients' sessions. */
function imports(path: string): StreamIdentity[] {
  const entries = arrayOf(objectOf(jsonOf(decodeText(readFileSync(path)))).records).map(objectOf);
  const sources = new Map(entries.map((entry) => [stringOf(entry.imported_thread_id), entry.source_path]));
  return [...sources].flatMap(([sessionId, source_path]) =>
    sessionId
      ? { sessionId, role: `side/${IMPORTS}`, format: "json", excerpt: JSON.stringify({ source_path }) }
      : [],
  );
}

/** The facts in a session's excerpt of the titles or the imports. */
export function excerptFacts({ thread_name, source_path }: TranscriptRecord): ThreadFacts {
  return {
    title: stringOf(thread_name),
    importedFrom: stringOf(source_path)?.split(/[/\\]/).at(-1)?.replace(ROLLOUT, ""),
  };
}
