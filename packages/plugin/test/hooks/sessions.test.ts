import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { claude, isWindows } from "@backtrail/testing/cli";
import { filesIn } from "@backtrail/testing/home";
import { diagnostics, hook, hookHome, PAYLOADS, settled, watched } from "@backtrail/testing/hooks";
import { describe, expect, test } from "vitest";

const cwd = "/work/shop";
const start = { ...PAYLOADS["claude-code"]["SessionStart.startup"], cwd };
const end = { ...PAYLOADS["claude-code"]["SessionEnd.other"], cwd };
const LOCK = ".backtrail/state/hooks/refresh.pid";

test.each([start, end])("$hook_event_name archives history before the client deletes it", async (payload) => {
  const home = hookHome(claude("s1").turn("the zorblax valve"));
  expect(await hook(home, payload)).toBe("");
  await settled(home);
  const memory = await home.remove(".claude", ".backtrail/index").refreshed();
  expect((await memory.search("zorblax")).totalHits).toBe(1);
});

test("takes over the lock of a refresh that was killed", async () => {
  const home = hookHome(claude("s1").turn("the zorblax valve"));
  home.write(LOCK, `${spawnSync(process.execPath, ["-e", "0"], { env: {} }).pid}`);
  await hook(home, end);
  await settled(home);
  expect((await (await home.open()).search("zorblax")).totalHits).toBe(1);
});

test("a refresh that fails says why in the diagnostic log, and frees its lock", async () => {
  const home = hookHome().write(".backtrail/events/later.jsonl", [{ backtrail_log: 99, revision: 0 }]);
  await hook(home, start);
  await settled(home);
  expect(diagnostics(home)).toMatch(/The refresh failed: .*newer release/);
});

test("pitfall 28: tool calls start no refresh, and a session's end takes in only what was appended", async () => {
  const session = claude("s1");
  for (let turn = 0; turn < 200; turn++) session.turn(`step ${Math.sin(turn)}`);
  const home = hookHome(session);
  const memory = await home.refreshed();
  const archive = () =>
    readFileSync(
      join(
        home.data,
        "archive",
        filesIn(join(home.data, "archive")).find((name) => name.endsWith(".bta")),
      ),
    );
  const before = archive();
  const { env, started } = watched(home);
  home.save(session.turn("one more"));
  await hook(home, PAYLOADS["claude-code"]["PostToolUse.Edit"], { env });
  expect(existsSync(home.at(LOCK))).toBe(false);
  expect(started()).toEqual([]);

  await hook(home, end, { env });
  await settled(home);
  expect(archive().subarray(0, before.length)).toEqual(before);
  expect(archive().length - before.length).toBeLessThan(before.length / 4);
  expect((await memory.refresh()).bytes).toBe(0);
});

describe("context at a session's start", () => {
  async function remembering() {
    const home = hookHome(claude("s1", { at: Date.now() - 60_000 }).turn("the zorblax valve"));
    const memory = await home.configure({ sessionStart: { recent: true } }).refreshed();
    return { home, memory };
  }
  const context = expect.stringMatching(/^\[backtrail:recall\].*zorblax/s);

  test("comes in the form that each client takes", async () => {
    const { home } = await remembering();
    const reply = async (payload) => JSON.parse(await hook(home, { ...payload, cwd }));
    const nested = { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: context } };
    expect(await reply(start)).toEqual(nested);
    expect(await reply(PAYLOADS.codex["SessionStart.resume"])).toEqual(nested);
    expect(await reply(PAYLOADS.copilot["native.sessionStart.new"])).toEqual({ additionalContext: context });
    expect(await reply(PAYLOADS.copilot["claude-style.SessionStart.new"])).toEqual({
      additionalContext: context,
    });
    expect(await hook(home, { ...start, cwd: home.path })).toBe("");
    expect(diagnostics(home)).toBe("");
  });

  test.skipIf(isWindows)("pitfall 30: starts nothing but Backtrail itself", async () => {
    const { home } = await remembering();
    const { env, started } = watched(home);
    for (const client of ["claude", "codex", "copilot"]) {
      chmodSync(
        home.write(`bin/${client}`, `#!/bin/sh\necho $$ ${client} >> "$HOME/started"\n`).at(`bin/${client}`),
        0o755,
      );
    }
    await hook(home, start, { env: { ...env, PATH: home.at("bin") } });
    await settled(home);
    expect(started().map(({ command }) => command)).toEqual(["session-start --deliver", "hook --refresh"]);
  });

  test("pitfall 31: is not found again in the session that was given it", async () => {
    const { home, memory } = await remembering();
    const { additionalContext } = JSON.parse(await hook(home, start)).hookSpecificOutput;
    expect(additionalContext).toEqual(context);
    await settled(home);
    const attachment = {
      type: "hook_additional_context",
      content: [additionalContext],
      hookEvent: "SessionStart",
    };
    home.save(
      claude("s2")
        .record("attachment", { attachment })
        .turn("hello")
        .run("cat context.txt", additionalContext),
    );
    await memory.refresh();
    expect((await memory.search("zorblax")).results.map(({ sessionId }) => sessionId)).toEqual(["s1"]);
  });
});
