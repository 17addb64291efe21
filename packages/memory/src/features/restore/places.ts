import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import type { Settings } from "../../core/settings.js";
import type { Stream } from "../../read/streams.js";
import { claude } from "./clients/claude.js";
import type { Client } from "./clients/client.js";
import { codex } from "./clients/codex.js";
import { copilot } from "./clients/copilot.js";

const CLIENTS = new Map(Object.entries({ claude, codex, copilot }));
/** Clients that resume a session which they still have, but to which none can be given back. */
const RESUME_ONLY = new Map([
  ["gemini", ["gemini", "--resume"]],
  ["opencode", ["opencode", "--session"]],
]);
/** One name on any system: no separator, drive or control character, and no dots that lead up. */
const FILE_NAME = /^[^/\\:\p{C}]{1,255}(?<![. ])$/u;

function unsupported(provider: string, what: string): BacktrailError {
  const message = `Sessions of ${provider} cannot be ${what}. \`backtrail handoff\` writes a brief for any agent.`;
  return new BacktrailError("not_resumable", message);
}

export function isRestorable(provider: string): boolean {
  return CLIENTS.has(provider);
}

export function clientOf(provider: string): Client {
  const client = CLIENTS.get(provider);
  if (!client) throw unsupported(provider, "restored to their client");
  return client;
}

export function resumeArguments(provider: string, sessionId: string): string[] {
  const start = RESUME_ONLY.get(provider);
  if (start) return [...start, sessionId];
  if (!isRestorable(provider)) throw unsupported(provider, "resumed");
  return clientOf(provider).resumeArguments(sessionId);
}

/** The folder in which the client itself looks. Other sources in config.json are only read. */
function rootOf({ adapters, env, home }: Settings, provider: string): string {
  return resolve(adapters.get(provider)?.root(env, home) ?? home);
}

/** Where the client looks for a stream. Null for one that is not restored, or whose names would lead elsewhere. */
export function placeOf(settings: Settings, { descriptor, chunks }: Stream, cwd: string): string | null {
  const { provider } = descriptor;
  const segments = CLIENTS.get(provider)?.segmentsOf(descriptor, cwd, chunks[0]?.modifiedAt ?? 0);
  const isSafe =
    segments?.every((name) => FILE_NAME.test(name)) &&
    settings.adapters.get(provider)?.accepts(segments, false);
  return segments && isSafe ? join(rootOf(settings, provider), ...segments) : null;
}

/** The first of these files that the client has, compressed or not. */
export function presentAmong(
  settings: Settings,
  provider: string,
  paths: readonly string[],
): string | undefined {
  const root = rootOf(settings, provider) + sep;
  return paths
    .map((path) => path.replace(/\.zst$/, ""))
    .flatMap((path) => [path, `${path}.zst`])
    .find((path) => path.startsWith(root) && existsSync(path));
}
