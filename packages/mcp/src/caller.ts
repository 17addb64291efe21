import { existsSync, readFileSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import type { Memory } from "@backtrail/memory";
import { type Env, expandHome, homeDirectory } from "@backtrail/schema/log";

/** The agent that is calling. */
export interface Caller {
  /** Undefined when neither the client nor its history tells. */
  sessionId: string | undefined;
  provider: string | undefined;
  /** Where it works. Undefined when nothing tells, as before its first turn is indexed. */
  directory(): Promise<string | undefined>;
}

export type Identity = Omit<Caller, "directory">;

const SESSION_VARIABLES = {
  codex: "CODEX_THREAD_ID",
  copilot: "COPILOT_AGENT_SESSION_ID",
  claude: "CLAUDE_CODE_SESSION_ID",
};

/** Where a client names its session in each request. */
const SESSION_KEYS = {
  codex: "threadId",
  opencode: "ai.opencode/sessionID",
  vscode: "vscode.conversationId",
};

/** By the name that they give to a server: Gemini CLI and OpenCode 1 name no session, but save a turn as it begins. */
const SILENT_CLIENTS = new Map([
  ["gemini-cli-mcp-client", "gemini"],
  ["opencode", "opencode"],
]);

/**
 * Claude Code and Copilot CLI name their session in the server's environment. A client that another one
 * started inherits that one's variable too, so what only Claude Code puts in a request decides between those two.
 */
export function identifyCaller(
  env: Env,
  meta: Readonly<Record<string, unknown>> = {},
  client = "",
): Identity {
  for (const [provider, key] of Object.entries(SESSION_KEYS)) {
    const sessionId = meta[key];
    if (typeof sessionId === "string" && sessionId) return { provider, sessionId };
  }
  if (SILENT_CLIENTS.has(client)) return { provider: SILENT_CLIENTS.get(client), sessionId: undefined };
  const [provider, variable] =
    Object.entries(SESSION_VARIABLES).find(
      ([name, variable]) => env[variable] && (name === "claude" || !("claudecode/toolUseId" in meta)),
    ) ?? [];
  const launched = variable && env[variable];
  return { provider, sessionId: (provider === "claude" && currentClaudeSession(env)) || launched };
}

/** The session of a client that names none is the one at work in this folder. With two of them, it stays unknown. */
export async function inferSession(identity: Identity, memory: Memory): Promise<Identity> {
  const { provider, sessionId } = identity;
  if (!provider || sessionId) return identity;
  const active = await memory.sessions({ provider, state: "active" });
  const [only, other] = active.filter(({ cwd }) => cwd && relative(cwd, process.cwd()) === "");
  return only && !other ? { provider, sessionId: only.sessionId } : identity;
}

/** The server outlives `/clear` and `/resume`, which leave its variable stale. Claude Code keeps this file current. */
function currentClaudeSession(env: Env): string | undefined {
  const home = env.CLAUDE_CONFIG_DIR || join(homeDirectory(env), ".claude");
  return findIn(join(home, "sessions", `${process.ppid}.json`), /"sessionId":\s*"([\w-]+)"/);
}

/** Copilot CLI writes this file at once, and its transcript only after a while. */
function copilotDirectory(sessionId: string, env: Env): string | undefined {
  const home = env.COPILOT_HOME || join(homeDirectory(env), ".copilot");
  const cwd = findIn(join(home, "session-state", sessionId, "workspace.yaml"), /^cwd: ["']?(.+?)["']?$/m);
  return cwd && existsSync(cwd) ? cwd : undefined;
}

function findIn(file: string, pattern: RegExp): string | undefined {
  try {
    return pattern.exec(readFileSync(file, "utf8"))?.[1];
  } catch {
    return undefined;
  }
}

/** The environment that tells the library who asks. */
export function environmentOf({ provider, sessionId = "" }: Identity, env: Env): Env {
  const inherited = Object.values(SESSION_VARIABLES).map((variable) => [variable, undefined]);
  return {
    ...env,
    ...Object.fromEntries(inherited),
    BACKTRAIL_CALLER: provider && `${provider}:${sessionId}`,
  };
}

export function callerOf(identity: Identity, memory: Memory, env: Env): Caller {
  const { provider, sessionId } = identity;
  return {
    ...identity,
    async directory() {
      const indexed = sessionId && (await indexedDirectory(memory, sessionId));
      if (indexed) return indexed;
      if (provider === "copilot" && sessionId) return copilotDirectory(sessionId, env);
      return isInPlugin() ? undefined : workspaceOf(env);
    },
  };
}

async function indexedDirectory(memory: Memory, sessionId: string): Promise<string | undefined> {
  const listed = (await memory.sessions()).find((session) => session.sessionId === sessionId);
  if (listed) return listed.cwd;
  // Opening the session costs more than listing it, but also finds one with no turn yet, and a sub-agent's thread in
  // Codex.
  const opened = await memory.context(sessionId).catch(() => undefined);
  if (opened && "overview" in opened) return opened.overview.cwd;
  return opened && "turns" in opened ? opened.cwd : undefined;
}

/** Cursor starts a server in the home folder, and names the open one here. Without one, the value is no folder. */
function workspaceOf(env: Env): string | undefined {
  if (env.BACKTRAIL_WORKSPACE === undefined) return process.cwd();
  const folder = expandHome(env.BACKTRAIL_WORKSPACE, env);
  if (isAbsolute(folder) && existsSync(folder)) return resolve(folder);
  return process.cwd() === homeDirectory(env) ? undefined : process.cwd();
}

/** Codex and Copilot CLI start a plugin's server in the plugin's own folder. */
function isInPlugin(): boolean {
  return existsSync(".codex-plugin") && existsSync("cli/bin.js");
}
