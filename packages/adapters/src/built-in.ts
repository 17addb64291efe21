import { claudeAdapter } from "./claude/adapter.js";
import { clineAdapter, rooAdapter } from "./cline/adapter.js";
import { codexAdapter } from "./codex/adapter.js";
import type { TranscriptAdapter } from "./contract.js";
import { copilotAdapter } from "./copilot/adapter.js";
import { coworkAdapter } from "./cowork/adapter.js";
import { cursorAdapter } from "./cursor/adapter.js";
import { droidAdapter } from "./droid/adapter.js";
import { geminiAdapter } from "./gemini/adapter.js";
import { opencodeAdapter } from "./opencode/adapter.js";
import { piAdapter } from "./pi/adapter.js";
import { qwenAdapter } from "./qwen/adapter.js";
import { vscodeAdapter } from "./vscode/adapter.js";

/** An adapter for each client that Backtrail reads. No other place lists them. */
export const builtInAdapters: readonly TranscriptAdapter[] = [
  claudeAdapter,
  codexAdapter,
  copilotAdapter,
  coworkAdapter,
  geminiAdapter,
  opencodeAdapter,
  cursorAdapter,
  vscodeAdapter,
  clineAdapter,
  rooAdapter,
  droidAdapter,
  piAdapter,
  qwenAdapter,
];
