import { existsSync, mkdirSync, readdirSync, rmdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HINT_KINDS } from "@backtrail/activity/hints";
import { BacktrailError } from "@backtrail/schema";
import { findProgram, isInUse, removeFile } from "@backtrail/schema/files";
import { dataDirectory, type Env, loadConfig } from "@backtrail/schema/log";
import { type BuiltCli, isBundle, removeBundle, writeBundle } from "../bundle/bundle.js";
import { markOf, markText } from "../hooks/registered.js";
import type { HookClient } from "../hooks/subscriptions.js";
import type { InstallResult } from "../schemas.js";
import { addMarketplace, CLIENTS, type ClientCommands } from "./clients.js";
import { runClientProgram } from "./program.js";
import { turnOnHints } from "./turn-on-hints.js";

/** Options of {@link install} and {@link uninstall}. */
export interface InstallOptions {
  /** `claude`, `codex` or `copilot`. Default: each of them that is on PATH. */
  client?: string;
  /** Only say what would be done. */
  dryRun?: boolean;
  /** For `install`: turn on every kind of hint in config.json, and keep the rest of that file. */
  recall?: boolean;
  /** Says where the data folder and the clients are. The clients run with it. Default: `process.env`. */
  env?: Env;
}

type ClientResult = InstallResult["clients"][number];

/** A client on this machine. */
interface FoundClient extends ClientCommands {
  client: HookClient;
  /** Runs one of its commands. Returns the failure, if any. */
  run(args: string[]): Promise<string | undefined>;
}

/** npm installs a client as a `.cmd`. */
const WINDOWS_PROGRAMS = [".com", ".exe", ".bat", ".cmd"];

/** How the clients say that there is nothing to remove. */
const NOT_THERE = /not (?:found|registered|configured|installed)/i;

/**
 * Writes the plugin into the data folder, and registers it through each client's own commands. Running it again
 * upgrades. One client's failure is reported in the result, and does not stop the others.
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
  if (!dryRun && hints.some((kind) => !config.recall[kind])) turnOnHints(env);
  const clients = await inTurn(found, async (each) => {
    const planned = plan(each, [addMarketplace(folder), each.install], each.todo);
    if (dryRun) return planned;
    // Even a failed attempt can leave the client with a reference to the folder.
    writeFileSync(markOf(env, each.client), markText(each.client, hints), { mode: 0o600 });
    const error = (await register(each, folder)) ?? (await each.run(each.install));
    return error ? { ...planned, status: "failed", error, todo: [] } : { ...planned, status: "installed" };
  });
  return { dryRun, folder, clients: [...clients, ...missing], hints, todo: generalTodo(env) };
}

/** A marketplace of our name from another folder, or from this one, is replaced. */
async function register({ run, uninstall }: FoundClient, folder: string): Promise<string | undefined> {
  const error = await run(addMarketplace(folder));
  if (!error || !/already/i.test(error)) return error;
  await inTurn(uninstall, run);
  return run(addMarketplace(folder));
}

/**
 * Takes the plugin out of the clients, and deletes its files once none of them uses it. All history stays.
 *
 * @throws `BacktrailError`: `client_not_found` or `invalid_argument`.
 */
export async function uninstall({
  client,
  dryRun = false,
  env = process.env,
}: InstallOptions = {}): Promise<InstallResult> {
  const { found, missing } = findClients(client, env);
  const { root, folder } = placesOf(env);
  const clients = await inTurn(found, async (each) => {
    const planned = plan(each, each.uninstall, []);
    if (dryRun) return planned;
    const error = (await inTurn(each.uninstall, each.run)).find((said) => said && !NOT_THERE.test(said));
    if (error) return { ...planned, status: "failed", error };
    removeFile(markOf(env, each.client));
    return { ...planned, status: "removed" };
  });
  const users = Object.keys(CLIENTS).filter((name) => existsSync(markOf(env, name)));
  const todo = missing
    .filter((each) => users.includes(each.client))
    .map((each) => `${each.title} still has the plugin. Put ${each.client} on PATH, and uninstall again.`);
  if (!dryRun && users.length === 0 && isBundle(folder)) {
    try {
      removeBundle(folder);
      if (readdirSync(root).length === 0) rmdirSync(root);
    } catch (error) {
      if (!isInUse(error)) throw error;
      todo.push(`An open session still uses ${folder}. Close it, and uninstall again to delete the files.`);
    }
  }
  return { dryRun, folder, clients: [...clients, ...missing], todo };
}

async function inTurn<Item, Result>(
  items: readonly Item[],
  act: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await act(item));
  return results;
}

function placesOf(env: Env) {
  const root = join(dataDirectory(env), "plugin");
  return { root, folder: join(root, "marketplace") };
}

function findClients(
  wanted: string | undefined,
  env: Env,
): { found: FoundClient[]; missing: ClientResult[] } {
  if (wanted !== undefined && !Object.hasOwn(CLIENTS, wanted)) {
    const message = `The client must be one of ${Object.keys(CLIENTS).join(", ")}, not ${JSON.stringify(wanted)}.`;
    throw new BacktrailError("invalid_argument", message);
  }
  const found: FoundClient[] = [];
  const missing: ClientResult[] = [];
  for (const [client, commands] of Object.entries(CLIENTS)) {
    if (client !== (wanted ?? client)) continue;
    const program = findProgram(client, env, WINDOWS_PROGRAMS);
    if (!program) {
      missing.push({ client, title: commands.title, status: "missing", commands: [], todo: [] });
      continue;
    }
    const run = async (args: string[]) => {
      const said = await runClientProgram(program, args, env);
      return said && `\`${client} ${args.slice(0, 3).join(" ")}\` failed: ${said}`;
    };
    found.push({ ...commands, client: client as HookClient, run });
  }
  if (found.length > 0) return { found, missing };
  const names = missing.map(({ client }) => client).join(" or ");
  throw new BacktrailError(
    "client_not_found",
    `There is no ${names} on PATH. Install the client, or add its folder to PATH.`,
  );
}

function plan({ client, title }: FoundClient, commands: string[][], todo: string[]): ClientResult {
  return { client, title, status: "planned", commands: commands.map((args) => [client, ...args]), todo };
}

/** The variables that config.json names for the embedder's and the vector store's keys. */
function keyVariables(embedder: Readonly<Record<string, unknown>> | null): string[] {
  const qdrant = embedder?.qdrant as { apiKeyEnv?: unknown } | null | undefined;
  return [embedder?.apiKeyEnv, qdrant?.apiKeyEnv].filter((name) => typeof name === "string");
}

function generalTodo(env: Env): string[] {
  const data = dataDirectory(env);
  return [
    !findProgram("node", env, WINDOWS_PROGRAMS) && "Put node on PATH: the clients start the plugin with it.",
    env.BACKTRAIL_HOME &&
      `Set BACKTRAIL_HOME to ${data} wherever you start a client, or it will use ~/.backtrail.`,
    !existsSync(join(data, "index")) &&
      "History is indexed in the background during the first session. `backtrail index` does it now.",
    `For context at the start of a session, turn on \`sessionStart\` in ${join(data, "config.json")}.`,
  ].filter((line): line is string => Boolean(line));
}
