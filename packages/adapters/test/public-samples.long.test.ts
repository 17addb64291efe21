import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { sessionSchema } from "@backtrail/schema";
import { openDatabase } from "@backtrail/testing/opencode-home";
import { describe, expect, test } from "vitest";
import { conformanceCases } from "../src/conformance/index.js";
import {
  claudeAdapter,
  codexAdapter,
  copilotAdapter,
  discover,
  geminiAdapter,
  opencodeAdapter,
  readSession,
} from "../src/index.js";
import { abandonedPrompts, folderWith, partsOf, sessionsIn } from "./support.js";

const samples = fileURLToPath(new URL("../../../../shared/corpus/public", import.meta.url));

describe.skipIf(!existsSync(samples))("public transcripts", () => {
  test.each([
    { name: "claude-code", adapter: claudeAdapter, place: (n) => `projects/p/s${n}.jsonl` },
    { name: "codex", adapter: codexAdapter, place: (n) => `sessions/s${n}.jsonl` },
    { name: "copilot", adapter: copilotAdapter, place: (n) => `session-state/s${n}/events.jsonl` },
  ])("of $name are all read, and meet the contract", ({ name, adapter, place }) => {
    const paths = readdirSync(join(samples, name), { recursive: true }).filter((path) =>
      path.endsWith(".jsonl"),
    );
    const root = folderWith(
      Object.fromEntries(paths.map((path, n) => [place(n), readFileSync(join(samples, name, path))])),
    );
    const sessions = [...discover(adapter, root)].map((source) =>
      sessionSchema.parse(readSession(adapter, source)),
    );
    expect(sessions).toHaveLength(paths.length);
    const parts = sessions
      .flatMap((session) => [session, ...session.agents])
      .flatMap((thread) => partsOf(thread));
    expect(parts.map(({ type }) => type)).toEqual(
      expect.arrayContaining(["prompt", "reply", "toolCall", "toolResult"]),
    );
    const framing =
      /^(?:<(?:system-reminder|environment_context|command-name|ide_)|Chunk ID|\{"output"| +1→)/;
    expect(parts.filter(({ text }) => framing.test(text))).toEqual([]);
    for (const { run } of conformanceCases(adapter, root)) run();
  });

  test("of Gemini CLI are all read, and meet the contract", () => {
    const paths = readdirSync(join(samples, "gemini"), { recursive: true }).filter((path) =>
      /(?<!projects)\.jsonl?$/.test(path),
    );
    const root = folderWith(
      Object.fromEntries(
        paths.map((path, n) => [
          `tmp/p/chats/${n}${extname(path)}`,
          readFileSync(join(samples, "gemini", path)),
        ]),
      ),
    );
    const sessions = [...discover(geminiAdapter, root)].map((source) => readSession(geminiAdapter, source));
    expect(sessions.filter(({ turns }) => turns.length > 0)).toHaveLength(paths.length);
    expect(sessions.flatMap(({ skipped }) => Object.keys(skipped))).toEqual([]);
    for (const { run } of conformanceCases(geminiAdapter, root)) run();
  });

  test.each([
    {
      from: "WildChildForLife-lantern/storage",
      to: "storage",
      skipped: ["invalid-json", "unknown-record:quantum-part"],
    },
    { from: "jazzyalex-agent-sessions/storage_v2", to: "storage", skipped: [] },
    { from: "WildChildForLife-lantern/opencode.db", to: "opencode.db", skipped: [] },
    { from: "git-ai-project-git-ai/opencode.db", to: "opencode.db", skipped: [] },
  ])("of OpenCode in $from are read, and meet the contract", ({ from, to, skipped }) => {
    const root = folderWith();
    cpSync(join(samples, "opencode", from), join(root, to), { recursive: true });
    const sessions = [...sessionsIn(opencodeAdapter, root, { openDatabase }).values()];
    expect(sessions.filter(({ turns, facts }) => turns.length === 0 || !facts.cwd)).toEqual([]);
    expect(sessions.flatMap((session) => Object.keys(session.skipped))).toEqual(skipped);
    for (const { run } of conformanceCases(opencodeAdapter, root, { openDatabase })) run();
  });

  test("of Claude Code show a real rewind, and none where commands share a caveat", () => {
    const sessions = sessionsIn(
      claudeAdapter,
      join(samples, "claude-code", "handgemacht-ai-claude-code-log"),
    );
    const rewound = [...sessions.values()].filter((session) => abandonedPrompts(session).length > 0);
    expect(
      rewound.map((session) => [session.sessionId.slice(0, 8), abandonedPrompts(session).length]),
    ).toEqual([["03eb5929", 3]]);
  });
});
