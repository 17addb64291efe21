import { existsSync, mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { HINT_KINDS } from "@backtrail/activity/hints";
import { WINDOWS_PROGRAMS } from "@backtrail/adapters/mcp";
import { BacktrailError } from "@backtrail/schema";
import { findProgram, isInUse } from "@backtrail/schema/files";
import { dataDirectory, type Env, loadConfig } from "@backtrail/schema/log";
import { type BuiltCli, isBundle, removeBundle, writeBundle } from "../bundle/bundle.js";
import { markOf } from "../hooks/registered.js";
import type { InstallResult } from "../schemas.js";
import { mcpTargets } from "./mcp-clients.js";
import { pluginTargets } from "./plugin-clients.js";
import { type ClientResult, inTurn, type Outcome, type Target } from "./target.js";
import { turnOnHints } from "./turn-on-hints.js";

/** Options of {@link install} and {@link uninstall}. */
export interface InstallOptions {
  /** `claude`, `codex`, `copilot`, `gemini`, `opencode`, `cursor` or `vscode`. Default: each that is installed. */
  client?: string;
  /** Only say what would be done. */
  dryRun?: boolean;
  /** For `install`: turn on every kind of hint in config.json, and keep the rest of that file. */
  recall?: boolean;
  /** Says where the data folder and the clients are. The clients run with it. Default: `process.env`. */
  env?: Env;
}

/**
 * Writes the plugin into the data folder, and adds it to Claude Code, Codex and Copilot CLI through their own commands.
 * Gemini CLI, OpenCode, Cursor and VS Code get its MCP server, by an edit of their settings. Running it again upgrades.
 * One client's failure is reported in the result, and does not stop the others.
 *
 * @throws `BacktrailError`: `client_not_found`, `invalid_argument`, `invalid_config` or `write_failed`.
 */
export async function install(
  cli: BuiltCli,
  { client, dryRun = false, recall = false, env = process.env }: InstallOptions = {},
): Promise<InstallResult> {
  const { found, missing } = findClients(client, env);
  const { root, folder } = placesOf(env);
  const config = await loadConfig(env);
  const variables = keyVariables(config.embedder);
  const hints = HINT_KINDS.filter((kind) => recall || config.recall[kind]);
  try {
    if (!dryRun) {
      mkdirSync(root, { recursive: true, mode: 0o700 });
      writeBundle(folder, cli, { variables, hints });
    }
  } catch (cause) {
    if (cause instanceof BacktrailError) throw cause;
    const remedy = isInUse(cause)
      ? "Close the sessions that use it, and try again."
      : "Check its permissions and the free space.";
    const message = `${folder} cannot be written (${(cause as Error).message}). ${remedy}`;
    throw new BacktrailError("write_failed", message, { cause });
  }
  if (!dryRun && hints.some((kind) => !config.recall[kind])) await turnOnHints(env);
  const clients = await forEach(found, (target) => target.install({ dryRun, folder, hints, variables }));
  const hasHooks = found.some((target) => target.hasHooks);
  return {
    dryRun,
    folder,
    clients: [...clients, ...missing.map(asMissing)],
    ...(hasHooks && { hints }),
    todo: generalTodo(env, hasHooks, recall),
  };
}

/**
 * Takes the plugin or its server out of the clients, and deletes its files once none of them uses it. All history stays.
 *
 * @throws `BacktrailError`: `client_not_found` or `invalid_argument`.
 */
export async function uninstall({
  client,
  dryRun = false,
  env = process.env,
}: InstallOptions = {}): Promise<InstallResult> {
  const { all, found, missing } = findClients(client, env, true);
  const { root, folder } = placesOf(env);
  const clients = await forEach(found, (target) => target.uninstall(dryRun));
  const users = all.filter((target) => existsSync(markOf(env, target.client)));
  const todo = missing
    .filter((target) => users.includes(target))
    .map(
      (target) => `${target.title} still has the plugin. Put ${target.client} on PATH, and uninstall again.`,
    );
  if (!dryRun && users.length === 0 && isBundle(folder)) {
    try {
      removeBundle(folder);
      if (readdirSync(root).length === 0) rmdirSync(root);
    } catch (error) {
      if (!isInUse(error)) throw error;
      todo.push(`An open session still uses ${folder}. Close it, and uninstall again to delete the files.`);
    }
  }
  return { dryRun, folder, clients: [...clients, ...missing.map(asMissing)], todo };
}

function forEach(
  targets: readonly Target[],
  act: (target: Target) => Promise<Outcome>,
): Promise<ClientResult[]> {
  return inTurn(targets, async (target) => ({
    client: target.client,
    title: target.title,
    ...(await act(target)),
  }));
}

function asMissing({ client, title }: Target): ClientResult {
  return { client, title, status: "missing", commands: [], files: [], todo: [] };
}

function placesOf(env: Env) {
  const root = join(dataDirectory(env), "plugin");
  return { root, folder: join(root, "marketplace") };
}

function findClients(wanted: string | undefined, env: Env, isRemoving = false) {
  const all = [...pluginTargets(env), ...mcpTargets(env, isRemoving)];
  const chosen = all.filter(({ client }) => client === (wanted ?? client));
  const names = all.map(({ client }) => client).join(", ");
  const [first] = chosen;
  if (!first) {
    const message = `The client must be one of ${names}, not ${JSON.stringify(wanted)}.`;
    throw new BacktrailError("invalid_argument", message);
  }
  const found = chosen.filter(({ absence }) => !absence);
  if (found.length > 0) return { all, found, missing: chosen.filter(({ absence }) => absence) };
  throw new BacktrailError(
    "client_not_found",
    wanted
      ? `${first.title} was not found: ${first.absence}. Install it, and see that it starts from this account.`
      : `None of these clients was found: ${names}. Install one, or add its folder to PATH.`,
  );
}

/** The variables that config.json names for the embedder's and the vector store's keys. */
function keyVariables(embedder: Readonly<Record<string, unknown>> | null): string[] {
  const qdrant = embedder?.qdrant as { apiKeyEnv?: unknown } | null | undefined;
  return [embedder?.apiKeyEnv, qdrant?.apiKeyEnv].filter((name) => typeof name === "string");
}

function generalTodo(env: Env, hasHooks: boolean, wantsHints: boolean): string[] {
  const data = dataDirectory(env);
  const first = hasHooks ? "session" : "call of a tool";
  return [
    !findProgram("node", env, WINDOWS_PROGRAMS) && "Put node on PATH: the clients start the plugin with it.",
    hasHooks &&
      env.BACKTRAIL_HOME &&
      `Set BACKTRAIL_HOME to ${data} wherever you start a client, or it will use ~/.backtrail.`,
    !existsSync(join(data, "index")) &&
      `History is indexed in the background during the first ${first}. \`backtrail index\` does it now.`,
    hasHooks &&
      `For context at the start of a session, turn on \`sessionStart\` in ${join(data, "config.json")}.`,
    !hasHooks &&
      wantsHints &&
      "Hints are given only in Claude Code, Codex and Copilot CLI, which run the hooks.",
  ].filter((line): line is string => Boolean(line));
}
