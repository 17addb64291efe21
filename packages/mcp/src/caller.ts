import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Memory } from "@backtrail/memory";
import { type Env, homeDirectory } from "@backtrail/schema/log";

/** The agent that is calling. */
export interface Caller {
  /** Unknown to clients other than Claude Code, Codex and Copilot CLI. */
  sessionId: string | undefined;
  provider: string | undefined;
  /** Where it works. Undefined when nothing tells, as before its first turn is indexed. */
  directory(): Promise<string | undefined>;
}

type Identity = Omit<Caller, "directory">;

const SESSION_VARIABLES = {
  codex: "CODEX_THREAD_ID",
  copilot: "COPILOT_AGENT_SESSION_ID",
  claude: "CLAUDE_CODE_SESSION_ID",
};

/**
 * Codex names its thread in each request, and the others in the server's environment. A client that another one
 * started inherits that one's variable too, so what only Claude Code puts in a request decides between those two.
 */
export function identifyCaller(env: Env, meta: Readonly<Record<string, unknown>> = {}): Identity {
  if (typeof meta.threadId === "string" && meta.threadId)
    return { provider: "codex", sessionId: meta.threadId };
  const [provider, variable] =
    Object.entries(SESSION_VARIABLES).find(
      ([name, variable]) => env[variable] && (name === "claude" || !("claudecode/toolUseId" in meta)),
    ) ?? [];
  const launched = variable && env[variable];
  return { provider, sessionId: (provider === "claude" && currentClaudeSession(env)) || launched };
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

/** The environment that the caller's own shell would have, which is how the library knows who asks. */
export function environmentOf({ provider, sessionId }: Identity, env: Env): Env {
  const own = Object.entries(SESSION_VARIABLES).map(([name, variable]) => [
    variable,
    name === provider ? sessionId : undefined,
  ]);
  return { ...env, ...Object.fromEntries(own) };
}

export function callerOf(identity: Identity, memory: Memory, env: Env): Caller {
  const { provider, sessionId } = identity;
  return {
    ...identity,
    async directory() {
      const indexed = sessionId && (await indexedDirectory(memory, sessionId));
      if (indexed) return indexed;
      if (provider === "copilot" && sessionId) return copilotDirectory(sessionId, env);
      return isInPlugin() ? undefined : process.cwd();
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

/** Codex and Copilot CLI start a plugin's server in the plugin's own folder. */
function isInPlugin(): boolean {
  return existsSync(".codex-plugin") && existsSync("cli/bin.js");
}
