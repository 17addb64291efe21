import type { HintKind } from "@backtrail/activity/hints";
import { type HookClient, subscriptionsOf } from "../hooks/subscriptions.js";

/** The name of the plugin, of its marketplace and of its MCP server. */
export const NAME = "backtrail";

const ABOUT = {
  name: NAME,
  description: "Searchable memory of what Claude Code, Codex and Copilot CLI did before",
  author: { name: "Backtrail" },
  license: "MIT",
};

/** The client fills it in. Codex does so only for hooks. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: see above.
const ROOT = "${CLAUDE_PLUGIN_ROOT}";

/** Codex gives a server only the variables that its manifest names. */
const FORWARDED = [
  "BACKTRAIL_HOME",
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "COPILOT_HOME",
  "GEMINI_CLI_HOME",
  "XDG_DATA_HOME",
  "TZ",
];

/** Claude Code drops a whole file of hooks for one event that it does not know, so a recent one has its own. */
const RECENT_EVENT = "PostCompact";

function hooksOf(client: HookClient, hints: readonly HintKind[], isRecent = false): object {
  // Claude Code before 2.1.139 ignores `args`, and would start a bare `node`. The quotes suit sh, cmd and PowerShell.
  const command = `node "${ROOT}/cli/hook.js"`;
  const entries = subscriptionsOf(client, hints)
    .filter(({ event }) => isRecent === (event === RECENT_EVENT))
    .map(({ event, matcher, timeout }) => [
      event,
      [{ matcher, hooks: [{ type: "command", command, timeout }] }],
    ]);
  return { hooks: Object.fromEntries(entries) };
}

/** Every manifest, by its path in the marketplace's folder. Each client finds its own, and passes over the rest. */
export function manifests(
  version: string,
  variables: readonly string[],
  hints: readonly HintKind[],
): Record<string, object> {
  const plugin = (client: HookClient, mcpServers: string) => ({
    ...ABOUT,
    version,
    skills: "./skills/",
    hooks:
      client === "claude" ? ["./hooks/claude.json", "./hooks/claude-recent.json"] : `./hooks/${client}.json`,
    mcpServers,
  });
  const { name, description, author } = ABOUT;
  return {
    ".claude-plugin/marketplace.json": {
      name,
      description,
      owner: author,
      plugins: [{ name, description, source: "./plugin" }],
    },
    "plugin/.claude-plugin/plugin.json": plugin("claude", "./.mcp.json"),
    "plugin/.codex-plugin/plugin.json": plugin("codex", "./codex-mcp.json"),
    "plugin/.github/plugin/plugin.json": plugin("copilot", "./.mcp.json"),
    "plugin/hooks/claude.json": hooksOf("claude", hints),
    "plugin/hooks/claude-recent.json": hooksOf("claude", hints, true),
    "plugin/hooks/codex.json": hooksOf("codex", hints),
    "plugin/hooks/copilot.json": hooksOf("copilot", hints),
    "plugin/.mcp.json": { mcpServers: { [NAME]: { command: "node", args: [`${ROOT}/cli/bin.js`, "mcp"] } } },
    "plugin/codex-mcp.json": {
      mcpServers: {
        [NAME]: {
          command: "node",
          args: ["./cli/bin.js", "mcp"],
          cwd: ".",
          env_vars: [...FORWARDED, ...variables],
        },
      },
    },
  };
}
