import { claudeAdapter } from "./claude/adapter.js";
import { codexAdapter } from "./codex/adapter.js";
import type { TranscriptAdapter } from "./contract.js";
import { copilotAdapter } from "./copilot/adapter.js";

/** The adapters for Claude Code, Codex and Copilot CLI. */
export const builtInAdapters: readonly TranscriptAdapter[] = [claudeAdapter, codexAdapter, copilotAdapter];
