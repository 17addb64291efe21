import { join } from "node:path";
import { hitsOf } from "@backtrail/testing/archived";
import { describe, expect, test } from "vitest";
import { PORT } from "./dialects.js";
import { temporarySandbox } from "./sandbox.js";

const PREFIX = process.env.BACKTRAIL_TEST_CLINE_DROID;
const BASE_URL = `http://127.0.0.1:${PORT}`;
const MODEL = "claude-sonnet-4-5";
const FAILING = `node -e "require('./perch')"`;
const COMMIT = "git init -q && git add . && git commit -m 'Add the heron table'";

/** Both clients start a background server, which ends with the namespace of processes. */
const start = (program: string, ...args: string[]) => [
  ...["unshare", "--pid", "--fork", "--mount-proc", "--kill-child"],
  join(PREFIX, "node_modules/.bin", program),
  ...args,
];

async function expectWorkIsKnown(memory) {
  expect(await hitsOf(memory, "pelican")).toMatchObject([{ kind: "prompt" }]);
  expect((await memory.search("perch")).coverage.skipped).toEqual({});
  expect(JSON.stringify(await memory.fix("Cannot find module './perch'"))).toContain("module.exports = 9;");
  expect(JSON.stringify(await memory.events({ type: "git_commit" }))).toContain("Add the heron table");
}

describe.skipIf(!PREFIX || process.platform !== "linux")(
  "with the real clients",
  { timeout: 400_000 },
  () => {
    test("what Cline writes is read whole", async () => {
      const box = temporarySandbox();
      const settings = { provider: "anthropic", apiKey: "made-up", model: MODEL, baseUrl: `${BASE_URL}/v1` };
      box.write(".cline/data/settings/providers.json", {
        version: 1,
        lastUsedProvider: "anthropic",
        providers: { anthropic: { settings, updatedAt: new Date().toISOString(), tokenSource: "manual" } },
      });
      const run = (...commands: string[]) => ({ tool: "run_commands", args: { commands } });
      const steps = [
        run("true", FAILING),
        { tool: "editor", args: { path: join(box.project, "perch.js"), new_text: "module.exports = 9;\n" } },
        run(FAILING),
        run(COMMIT),
        { tool: "spawn_agent", args: { systemPrompt: "You count birds.", task: "Count the egrets" } },
        { say: "Seven." },
      ];
      await box.ask("cline", "", steps, { command: start("cline", "--act", "Plan the pelican census") });

      const memory = await box.refreshed();
      await expectWorkIsKnown(memory);
      expect(await hitsOf(memory, "egrets", { kind: "task" })).toHaveLength(1);
      const [{ sessionId, project, tokens }] = await memory.sessions();
      expect({ project, tokens }).toEqual({ project: "shop", tokens: { input: 700, output: 350 } });
      expect((await memory.resume(sessionId)).argv).toEqual(["cline", "--id", sessionId]);
    });

    // Resuming and sub-agents do not work without an account at Factory.
    test("what Droid writes is read whole, and its fork repeats nothing", async () => {
      const box = temporarySandbox();
      const model = {
        model: MODEL,
        displayName: "Mock",
        baseUrl: BASE_URL,
        apiKey: "made-up",
        provider: "anthropic",
      };
      box.write(".factory/settings.json", { customModels: [model] });
      const exec = (...args: string[]) => ({
        command: start("droid", "exec", "--model", "custom:Mock-0", "--auto", "high", ...args),
      });
      const run = (command: string) => ({
        tool: "Execute",
        args: { summary: "Run", command, riskLevelReason: "Local", riskLevel: "low" },
      });
      const steps = [
        run(FAILING),
        {
          tool: "Create",
          args: { file_path: join(box.project, "perch.js"), content: "module.exports = 9;\n" },
        },
        run(FAILING),
        run(COMMIT),
      ];
      await box.ask("droid", "", steps, exec("Plan the pelican census"));
      const memory = await box.refreshed();
      const [{ sessionId }] = await memory.sessions();
      await box.ask("droid", "", [], exec("--fork", sessionId, "And the storks?"));
      await memory.refresh();

      await expectWorkIsKnown(memory);
      expect(await memory.sessions()).toMatchObject([
        { parentSessionId: sessionId, turnCount: 2, tokens: { input: 100, output: 50 } },
        { sessionId, project: "shop", tokens: { input: 500, output: 250 } },
      ]);

      box.write(".factory/commands/count.md", "Always count the $ARGUMENTS twice.");
      box.write(
        ".factory/skills/ring/SKILL.md",
        "---\nname: ring\ndescription: Rings birds\n---\nUse pliers.",
      );
      await box.ask("droid", "", [], exec("/count dunlins"));
      await box.ask("droid", "", [], exec("/ring the avocet"));
      await memory.refresh();
      expect(await hitsOf(memory, "dunlins")).toMatchObject([{ kind: "toolResult" }]);
      expect(await hitsOf(memory, "avocet")).toMatchObject([{ kind: "prompt" }]);
      expect(await hitsOf(memory, "pliers")).toEqual([]);
    });
  },
);
