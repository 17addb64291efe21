import type { HintKind } from "@backtrail/activity/hints";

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
  /** It is registered only while one of these kinds of hint is on. */
  hints?: HintKind[];
}

const ALL: HookClient[] = ["claude", "codex", "copilot"];
const SHELLS = "Bash|PowerShell";
const EDITS = "Edit|MultiEdit|Write|NotebookEdit|apply_patch";

/** What the hook listens to. */
const SUBSCRIPTIONS: Subscription[] = [
  { event: "SessionStart", timeout: 10, clients: ALL },
  { event: "UserPromptSubmit", timeout: 5, clients: ALL, hints: ["prompts", "collisions"] },
  // Copilot denies a call whose hook cannot be started, so there the hook after the call gives these hints.
  {
    event: "PreToolUse",
    matcher: `${SHELLS}|${EDITS}`,
    timeout: 5,
    clients: ["claude", "codex"],
    hints: ["rules", "collisions"],
  },
  {
    event: "PostToolUse",
    matcher: `${SHELLS}|${EDITS}|WebFetch|WebSearch|web_fetch|web_search`,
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

/** The hooks that a client is to run while these kinds of hint are on. */
export function subscriptionsOf(client: HookClient, kinds: readonly HintKind[]): Subscription[] {
  return SUBSCRIPTIONS.filter(
    ({ clients, hints }) => clients.includes(client) && (hints?.some((kind) => kinds.includes(kind)) ?? true),
  );
}
