/** A client that can run the hook. */
export type HookClient = "claude" | "codex" | "copilot";

/** One entry of a client's hook manifest. */
interface Subscription {
  event: string;
  /** A regular expression for the tools that are worth starting a process for. */
  matcher?: string;
  /** In seconds. The hook's own deadline is always shorter. */
  timeout: number;
  clients: HookClient[];
}

const ALL: HookClient[] = ["claude", "codex", "copilot"];
const SHELLS = "Bash|PowerShell";

/** What the hook listens to. It never runs before a tool, where a failure could deny the call. */
export const SUBSCRIPTIONS: Subscription[] = [
  { event: "SessionStart", timeout: 10, clients: ALL },
  {
    event: "PostToolUse",
    matcher: `${SHELLS}|Edit|MultiEdit|Write|NotebookEdit|apply_patch|WebFetch|WebSearch|web_fetch|web_search`,
    timeout: 5,
    clients: ALL,
  },
  // `git commit && git push` can fail after it has committed. The other clients call that a success.
  { event: "PostToolUseFailure", matcher: SHELLS, timeout: 5, clients: ["claude"] },
  { event: "PreCompact", timeout: 5, clients: ALL },
  // Only Claude Code sends the summary.
  { event: "PostCompact", timeout: 5, clients: ["claude"] },
  { event: "SubagentStop", timeout: 5, clients: ALL },
  { event: "SessionEnd", timeout: 3, clients: ALL },
];
