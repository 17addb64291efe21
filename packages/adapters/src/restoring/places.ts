import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { Client, RecordedStream } from "../client.js";
import type { TranscriptAdapter } from "../contract.js";
import { rootsOf } from "../folders.js";
import { readTranscript } from "../reading/transcript.js";

/** One name on any system: no separator, drive or control character, and no dots that lead up. */
const FILE_NAME = /^[^/\\:\p{C}]{1,255}(?<![. ])$/u;

/** A client, with the folder in which it looks for sessions. */
export interface ClientFolder {
  adapter: TranscriptAdapter;
  client: Client;
  root: string;
  /** `root`, and its other folders. */
  roots: string[];
}

/** Loads an adapter's client. Undefined when it offers none. */
export async function openClientFolder(
  adapter: TranscriptAdapter | undefined,
  { env, home }: { env: Readonly<Record<string, string | undefined>>; home: string },
): Promise<ClientFolder | undefined> {
  const client = await adapter?.loadClient?.();
  if (!adapter || !client) return undefined;
  const roots = rootsOf(adapter, env, home).map((root) => resolve(root));
  return { adapter, client, root: resolve(adapter.root(env, home)), roots };
}

/** Where the client looks for a stream. Null for one that is not restored, or whose names would lead elsewhere. */
export function restorePathOf(
  { adapter, client, root }: ClientFolder,
  stream: RecordedStream,
  cwd: string,
  modifiedAt: number,
): string | null {
  const segments = client.restore?.segmentsOf(stream, cwd, modifiedAt);
  const isSafe = segments?.every((name) => FILE_NAME.test(name)) && adapter.accepts(segments, false);
  return segments && isSafe ? join(root, ...segments) : null;
}

/** The first of these files that the client has, compressed or not. */
export function presentAmong({ roots }: ClientFolder, paths: readonly string[]): string | undefined {
  return paths
    .map((path) => path.replace(/\.zst$/, ""))
    .flatMap((path) => [path, `${path}.zst`])
    .find((path) => roots.some((root) => path.startsWith(root + sep)) && existsSync(path));
}

/** The directory that a transcript of the client names. A restore or the user may have moved it. */
export function directoryIn({ adapter }: ClientFolder, sessionId: string, path: string): string | undefined {
  for (const event of readTranscript(adapter, { path, stream: { sessionId, role: "main", format: "lines" } }))
    if (event.type === "facts" && event.facts.cwd)
      return adapter.movedTo?.(path, event.facts.cwd) ?? event.facts.cwd;
  return undefined;
}
