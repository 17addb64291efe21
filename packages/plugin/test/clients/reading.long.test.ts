import { fileURLToPath } from "node:url";
import { claude } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";
import { GEMINI_SETTINGS, OPENCODE_CONFIG } from "./dialects.js";
import { hasClients, hasOtherClients, OTHER_CLIENTS, temporarySandbox } from "./sandbox.js";

const COMMIT = "git init -q && echo 1 > a.txt && git add . && git commit -m 'Add the heron table'";
/** The call that starts a sub-agent, and that agent's answer. */
const DELEGATION = {
  gemini: [
    { tool: "invoke_agent", args: { agent_name: "generalist", prompt: "Count the egrets" } },
    { tool: "complete_task", args: { result: { response: "Seven." } } },
  ],
  opencode: [
    { tool: "subagent", args: { agent: "general", description: "Census", prompt: "Count the egrets" } },
    { say: "Seven." },
  ],
};

describe.skipIf(!hasOtherClients)("with the real clients", { timeout: 300_000 }, () => {
  test.each(OTHER_CLIENTS)("what %s writes is read whole, and its session resumes", async (client) => {
    const box = temporarySandbox();
    box
      .write(".gemini/settings.json", GEMINI_SETTINGS)
      .write(".config/opencode/opencode.json", OPENCODE_CONFIG);
    await box.ask(client, "Plan the pelican census", [
      { shell: `node -e "require('no-such-perch')"` },
      { shell: COMMIT },
      ...DELEGATION[client],
    ]);
    const memory = await box.refreshed();
    const [{ sessionId, project }] = await memory.sessions();
    expect(project).toBe("shop");

    // The arguments that `resume` prints, in a run without a terminal.
    const { argv, cwd } = await memory.resume(sessionId);
    const { seen } = await box.ask(client, "What was the plan?", [], { args: argv.slice(1), cwd });
    expect(seen).toContain("pelican census");
    await memory.refresh();

    const hits = async (query: string, kind: string) =>
      (await memory.search(query, { kind })).results.flatMap((result) => result.hits);
    expect(await memory.sessions()).toMatchObject([{ sessionId, turnCount: 2 }]);
    expect(await hits("pelican", "prompt")).toHaveLength(1);
    expect(await hits("egrets", "prompt")).toEqual([]);
    expect(await hits("egrets", "task")).toMatchObject([{ snippet: "Count the egrets" }]);
    expect((await memory.search("perch")).coverage.skipped).toEqual({});
    expect(JSON.stringify(await memory.fix("Cannot find module 'no-such-perch'"))).toContain(
      "require('no-such-perch')",
    );
    expect(JSON.stringify(await memory.events({ type: "git_commit" }))).toContain("Add the heron table");
    expect((await memory.tree(sessionId)).edges).toMatchObject([
      { type: "subagent", evidence: "recordedId" },
    ]);
  });
});

test.skipIf(!hasClients)("what the real Codex imports is found once, in the original", async () => {
  const box = temporarySandbox();
  const original = claude("0a1b2c3d-0000-4000-8000-000000000001", {
    cwd: box.project,
    at: Date.now() - 3_600_000,
  })
    .prompt("Count the pelicans")
    .run("cat perches.txt", "nine storks")
    .reply("Nine, and an egret.")
    .prompt("<local-command-stdout>crane</local-command-stdout>");
  await box.save(original).printed(["node", fileURLToPath(new URL("import-sessions.mjs", import.meta.url))]);
  const memory = await box.refreshed();
  const [copy] = await memory.sessions({ provider: "codex" });
  expect(copy.parentSessionId).toBe(original.id);
  await box.ask("codex", "And the herons?", [], { resume: copy.sessionId });
  await memory.refresh();

  const found = async (word: string) =>
    (await memory.search(word)).results.flatMap(({ provider, hits }) => hits.map(() => provider));
  for (const word of ["pelicans", "storks", "egret", "crane"])
    expect(await found(word), word).toEqual(["claude"]);
  expect(await found("herons")).toEqual(["codex"]);
  expect((await memory.search("herons")).coverage.skipped).toEqual({});
});
