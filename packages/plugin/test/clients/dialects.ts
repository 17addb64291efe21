import type { Heard } from "./model.js";
import type { Move } from "./wire.js";

/** The clients that have a plugin and a restore. */
export const CLIENTS = ["claude", "codex", "copilot"] as const;
/** Those that get only the MCP server. */
export const OTHER_CLIENTS = ["gemini", "opencode"] as const;
export type Client = (typeof CLIENTS | typeof OTHER_CLIENTS)[number];

/** What the model does next, in terms that fit every client. A function decides from what it has been sent. */
export type Step =
  Move | { shell: string } | { mcp: string; args: object } | { skill: string } | ((heard: Heard) => Step);

export const PORT = 8099;
const BASE_URL = `http://127.0.0.1:${PORT}`;

export const CLIENT_VARIABLES = {
  ANTHROPIC_API_KEY: "made-up",
  ANTHROPIC_BASE_URL: BASE_URL,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_AUTOUPDATER: "1",
  MOCK_API_KEY: "made-up",
  COPILOT_OFFLINE: "true",
  COPILOT_AUTO_UPDATE: "false",
  COPILOT_PROVIDER_BASE_URL: `${BASE_URL}/v1`,
  COPILOT_PROVIDER_API_KEY: "made-up",
  COPILOT_PROVIDER_WIRE_API: "responses",
  COPILOT_MODEL: "gpt-5.4",
  GEMINI_API_KEY: "made-up",
  GEMINI_CLI_NO_RELAUNCH: "true",
  GEMINI_CLI_TRUST_WORKSPACE: "true",
  GOOGLE_GEMINI_BASE_URL: BASE_URL,
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
};

export const CODEX_CONFIG = `model = "gpt-5.5"
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
# By default Codex goes on without a server that takes over a second to start, as on a busy machine.
mcp_optional_startup_grace_ms = 60000

[model_providers.mock]
name = "mock"
base_url = "${BASE_URL}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
`;

export const GEMINI_SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  privacy: { usageStatisticsEnabled: false },
  model: { name: "gemini-2.5-flash" },
};

export const OPENCODE_CONFIG = {
  model: "anthropic/claude-sonnet-4-5",
  provider: { anthropic: { options: { baseURL: `${BASE_URL}/v1` } } },
  permission: "allow",
};

/** Where a skill of ours lies, as far as the model has been told. Codex names only the folder of all skills. */
export function skillFolder(name: string, { seen }: Heard): string {
  const skills = /\/[^\s`"(]*\/(?:plugin|backtrail\/backtrail\/[^/\s]+)\/skills/.exec(seen)?.[0];
  if (!skills) throw new Error(`The model was not told where the skill ${name} is.`);
  return `${skills}/${name}`;
}

/** How each client is run without a terminal, and what it calls its tools. */
export const DIALECTS = {
  claude: {
    command: (prompt: string, resume?: string) => [
      ...[
        "claude",
        "-p",
        prompt,
        "--allowedTools",
        "Bash,Skill,Read,Write,Edit,mcp__plugin_backtrail_backtrail",
      ],
      ...(resume ? ["--resume", resume] : []),
    ],
    shell: (command: string) => ({ tool: "Bash", args: { command } }),
    mcp: (name: string, args: object) => ({ tool: `mcp__plugin_backtrail_backtrail__${name}`, args }),
    skill: (name: string) => ({ tool: "Skill", args: { skill: `backtrail:${name}` } }),
  },
  codex: {
    command: (prompt: string, resume?: string) => [
      ...["codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust"],
      ...(resume ? ["resume", resume, prompt] : [prompt]),
    ],
    shell: (cmd: string) => ({ tool: "exec_command", args: { cmd, login: false, yield_time_ms: 30_000 } }),
    mcp: (name: string, args: object) => ({ namespace: "mcp__backtrail", tool: name, args }),
    // Codex lists each skill's file, and leaves it to the model to read one.
    skill(name: string, heard: Heard) {
      return this.shell(`cat '${skillFolder(name, heard)}/SKILL.md'`);
    },
  },
  copilot: {
    command: (prompt: string, resume?: string) => [
      ...["copilot", "-p", prompt, "--allow-all-tools", "--allow-all-paths"],
      ...(resume ? [`--resume=${resume}`] : []),
    ],
    shell: (command: string) => ({ tool: "bash", args: { command, description: "Run", initial_wait: 60 } }),
    mcp: (name: string, args: object) => ({ tool: `backtrail-${name}`, args }),
    skill: (name: string) => ({ tool: "skill", args: { skill: name } }),
  },
  gemini: {
    command: (prompt: string) => ["gemini", "-p", prompt, "--yolo"],
    shell: (command: string) => ({ tool: "run_shell_command", args: { command } }),
    mcp: (name: string, args: object) => ({ tool: `mcp_backtrail_${name}`, args }),
  },
  opencode: {
    command: (prompt: string) => ["opencode", "run", "--standalone", prompt],
    shell: (command: string) => ({ tool: "shell", args: { command } }),
    // It offers a server's tools only to code that the model writes.
    mcp: (name: string, args: object) => ({
      tool: "execute",
      args: { code: `return await tools.backtrail.${name}(${JSON.stringify(args)})` },
    }),
  },
};

export function moveOf(client: Client, step: Step, heard: Heard): Move {
  const dialect = DIALECTS[client];
  if (typeof step === "function") return moveOf(client, step(heard), heard);
  if ("shell" in step) return dialect.shell(step.shell);
  if ("mcp" in step) return dialect.mcp(step.mcp, step.args);
  return "skill" in step ? dialect.skill(step.skill, heard) : step;
}
