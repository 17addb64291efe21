import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { withoutRecall } from "@backtrail/schema";
import { cli, printed } from "@backtrail/testing/cli";
import { filesIn } from "@backtrail/testing/home";
import { diagnostics, hook, hookHome, PAYLOADS, settled, watched } from "@backtrail/testing/hooks";
import { claude, codex } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

const cwd = "/work/shop";
const ALL_ON = { failures: true, rules: true, prompts: true, collisions: true };
const RULE = "Never edit src/generated/client.ts by hand.";
const ERROR = "TypeError: Cannot read properties of undefined (reading 'couponRate')";
const TESTS = "npm test";

const payload = (event: string, fields: object) => ({
  session_id: "now",
  cwd,
  hook_event_name: event,
  ...fields,
});
const edit = (event: string, path: string, fields = {}) =>
  payload(event, { tool_name: "Edit", tool_input: { file_path: `${cwd}/${path}` }, ...fields });
const beforeRuledEdit = (fields = {}) => edit("PreToolUse", "src/generated/client.ts", fields);
const failure = payload("PostToolUseFailure", {
  tool_name: "Bash",
  tool_input: { command: TESTS },
  error: `Exit code 1\n${ERROR}`,
});
const prompt = (text: string, fields = {}) => payload("UserPromptSubmit", { prompt: text, ...fields });

async function remembering(recall: object = ALL_ON) {
  const fixed = claude("fixer")
    .prompt("The cart tests are red")
    .run(TESTS, ERROR, 1)
    .reply("The cause is that a guest cart has no coupon, so the rate is read from undefined.")
    .tool(
      "Edit",
      {
        file_path: `${cwd}/src/cart.js`,
        old_string: "cart.coupon.couponRate",
        new_string: "cart.coupon?.couponRate",
      },
      "ok",
    )
    .run(TESTS, "Tests: 12 passed")
    .reply("Fixed.");
  const home = hookHome(fixed, codex("ruler").turn(RULE)).configure({ recall });
  await printed(home, "upkeep");
  const told = async (given: object, options = {}) => {
    const reply = JSON.parse((await hook(home, given, options)) || "{}");
    expect(diagnostics(home)).toBe("");
    return reply.hookSpecificOutput?.additionalContext ?? reply.additionalContext ?? "";
  };
  return { home, told };
}

test("a hint is only context, in the form that each client takes, and in the recall frame", async () => {
  const { home } = await remembering();
  const additionalContext = expect.stringMatching(
    /^\[backtrail:recall\] .*2026-03-01.*by hand.*backtrail:\/\/ruler/,
  );
  const patch = "*** Begin Patch\n*** Update File: src/generated/client.ts\n@@\n-a\n+b\n*** End Patch\n";
  const reply = async (given) => JSON.parse(await hook(home, given));
  const nested = { hookSpecificOutput: { hookEventName: "PreToolUse", additionalContext } };
  const first = await reply(beforeRuledEdit());
  expect(first).toEqual(nested);
  expect(withoutRecall(first.hookSpecificOutput.additionalContext)).toBe("");
  expect(
    await reply({ ...PAYLOADS.codex["PreToolUse.apply_patch"], cwd, tool_input: { command: patch } }),
  ).toEqual(nested);
  const { copilot } = PAYLOADS;
  expect(await reply({ ...copilot["claude-style.PostToolUse.Edit"], cwd, tool_input: patch })).toEqual({
    additionalContext,
  });
  expect(
    await reply({ ...copilot["native.preToolUse.apply_patch"], sessionId: "native", cwd, toolArgs: patch }),
  ).toEqual({ additionalContext });
});

test("each kind is silent until config.json enables it, and then needs no new install", async () => {
  const { home, told } = await remembering({ rules: true });
  expect(await told(failure)).toBe("");
  expect(await told(prompt(`Why do I get this?\n${ERROR}`))).toBe("");
  home.configure({ recall: { failures: true } });
  await printed(home, "upkeep");
  expect(await told(failure)).toContain("guest cart has no coupon");
  expect(await told(beforeRuledEdit())).toBe("");
  home.configure({ recall: { prompts: true } });
  expect(await told(prompt(`Why do I get this?\n${ERROR}`, { session_id: "next" }))).toContain("guest cart");
  expect(await told(prompt(`Look into this:\n${ERROR}`, { agent_id: "a1" }))).toBe("");
  expect(await told(prompt(`<task-notification>\n${ERROR}\n</task-notification>`))).toBe("");
});

test("says nothing in another project, nor in an excluded one", async () => {
  const { home, told } = await remembering();
  expect(await told({ ...failure, cwd: "/work/blog" })).toBe("");
  home.configure({ recall: ALL_ON, exclude: { projects: ["shop"] } });
  expect([await told(failure), await told(beforeRuledEdit())]).toEqual(["", ""]);
});

test("a hint is given once, however many hooks race, and again after a compaction or to a sub-agent", async () => {
  const { told } = await remembering();
  const racing = await Promise.all(
    [1, 2, 3, 4, 5, 6].map((n) => told(beforeRuledEdit({ tool_use_id: `t${n}` }))),
  );
  expect(racing.filter(Boolean)).toHaveLength(1);
  expect(await told(edit("PostToolUse", "src/generated/client.ts"))).toBe("");
  expect(await told(beforeRuledEdit({ agent_id: "a1" }))).toContain("by hand");
  await told(payload("PreCompact", { trigger: "auto" }));
  expect(await told(beforeRuledEdit())).toContain("by hand");
});

test("repeats nothing that the transcript has in view since its last compaction", async () => {
  const { home, told } = await remembering();
  const [seeing, compacted] = [claude("a").turn(RULE), claude("b").turn(RULE).compact("Work on the cart")];
  const asked = (session) => {
    home.write(`live/${session.id}.jsonl`, session.records);
    return told(
      beforeRuledEdit({ session_id: session.id, transcript_path: home.at(`live/${session.id}.jsonl`) }),
    );
  };
  expect(await asked(seeing)).toBe("");
  expect(await asked(compacted)).toContain("by hand");
});

test("a search starts no process, and answers from a stale index without writing to it", async () => {
  const { home, told } = await remembering();
  home.save(claude("later").turn("Something new"));
  const index = () => readFileSync(join(home.data, "index/index.db"));
  const [before, { env, started }] = [index(), watched(home)];
  expect(await told(failure, { env })).toContain("guest cart");
  expect([started(), index().equals(before)]).toEqual([[], true]);
  expect(await (await home.open()).sessions()).toHaveLength(2);
});

test("with no index, or a damaged one, a hook says nothing and builds nothing", async () => {
  const home = hookHome(claude("s1").turn(RULE)).configure({ recall: ALL_ON });
  for (const given of [failure, beforeRuledEdit(), prompt(ERROR)]) expect(await hook(home, given)).toBe("");
  expect(existsSync(join(home.data, "index/index.db"))).toBe(false);
  home.write(".backtrail/index/index.db", "not a database");
  expect(await hook(home, failure)).toBe("");
  expect(readFileSync(join(home.data, "index/index.db"), "utf8")).toBe("not a database");
});

describe("another session's change", () => {
  const other = { session_id: "other" };

  test("is told with what that session is doing, until it ends", async () => {
    const { home, told } = await remembering({ collisions: true });
    await told(prompt("Move the totals to cents, with DB_PASSWORD=hunter2secret", other));
    await told(prompt("go on", other));
    await told(edit("PostToolUse", "src/cart.js", other));
    expect(await told(edit("PreToolUse", "src/cart.js", other))).toBe("");
    expect(await told(edit("PreToolUse", "lib/cart.js"))).toBe("");
    const hint = await told(edit("PreToolUse", "src/cart.js"));
    expect(hint).toMatch(/claude session.*src\/cart\.js.*Move the totals to cents.*backtrail:\/\/other/);
    expect(hint).not.toContain("hunter2");
    await told(payload("SessionEnd", { ...other, reason: "other" }));
    await settled(home);
    expect(await told(edit("PreToolUse", "src/cart.js", { session_id: "third" }))).toBe("");
  });

  test("uses up a session's budget like any hint", async () => {
    const { told } = await remembering({ collisions: true });
    const names = Array.from({ length: 10 }, (_, n) => `part${n}.js`);
    const command = names.map((name) => `echo 1 > ${name}`).join("; ");
    await told(payload("PostToolUse", { ...other, tool_name: "Bash", tool_input: { command } }));
    const hints = await Promise.all(names.map((name) => told(edit("PreToolUse", name))));
    expect(hints.filter(Boolean)).toHaveLength(8);
  });
});

test("stats counts the hints, and those whose ref was then opened", async () => {
  const { home, told } = await remembering();
  await told(beforeRuledEdit());
  await printed(home, "context", /backtrail:\/\/\S+/.exec(await told(failure))[0]);
  expect(await printed(home, "stats")).toMatch(/^rules +1 +0 +0%\nfailures +1 +1 +100%/m);
});

test("forget takes a session out of the hints and their state", async () => {
  const { home, told } = await remembering();
  await told(prompt("Rename the zorblax valve everywhere", { session_id: "doer" }));
  await told(beforeRuledEdit());
  for (const what of [
    ["--session", "ruler"],
    ["--text", "zorblax valve"],
  ])
    expect(await cli(home, ["forget", ...what, "--yes"])).toMatchObject({ status: 0 });
  const state = join(home.data, "state");
  for (const name of filesIn(state).filter((each) => each.includes("hints")))
    expect(readFileSync(join(state, name), "utf8"), name).not.toMatch(/ruler|zorblax/);
  expect(await told(beforeRuledEdit({ session_id: "next" }))).toBe("");
});
