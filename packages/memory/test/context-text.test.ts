import { withoutRecall } from "@backtrail/schema";
import { memoryOf } from "@backtrail/testing/home";
import { find } from "@backtrail/testing/results";
import { claude, codex, PROVIDERS } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";
import { PLAIN } from "../src/operations/index.js";

const DISPLAY = { style: PLAIN, columns: Infinity, option: (name) => `--${name}` };
const padded = (word) =>
  `It begins. ${"Some filler. ".repeat(150)}${word}. ${"More filler. ".repeat(150)}It ends.`;

async function opened(memory, target, options = {}) {
  return (await memory.perform({ operation: "context", operands: [target], options })).text(DISPLAY);
}

describe("an opened hit", () => {
  const WORDS = ["aardvark", "bison", "cheetah", "dingo", "egret", "ferret", "gecko"];
  const busy = (start = claude) =>
    start("s1")
      .prompt(padded("aardvark"))
      .thinking(padded("bison"))
      .reply(padded("cheetah"))
      .run("npm test", padded("dingo"), 1)
      .thinking(padded("egret"))
      .run("npm run build", padded("ferret"))
      .reply(padded("gecko"));

  test.each(PROVIDERS)("of $provider shows its own part whole, and no other", async ({ start }) => {
    const memory = await memoryOf(busy(start));
    for (const word of WORDS) {
      const [{ ref, shortRef }] = await find(memory, word);
      const text = await opened(memory, shortRef);
      expect(WORDS.filter((each) => text.includes(each))).toEqual([word]);
      expect(await opened(memory, ref)).toBe(text);
    }
  });

  test("keeps the prompt and the final reply, and numbers what it leaves out", async () => {
    const memory = await memoryOf(busy());
    const [{ shortRef }] = await find(memory, "ferret");
    const text = await opened(memory, shortRef);
    expect(text).toMatch(/^user\n {2}It begins.*^left out\n {2}1 thinking: It begins.*^ {2}2 assistant: /ms);
    expect(text).toMatch(
      /^ {2}3 Bash \(failed\): npm test$.*the hit.*^assistant.*cut: --step 6\].*It ends/ms,
    );
    expect(withoutRecall(text).trim()).toBe("");

    for (const [at, word] of WORDS.slice(1).entries()) {
      const step = await opened(memory, shortRef, { step: at + 1 });
      expect(WORDS.filter((each) => step.includes(each))).toEqual([word]);
    }
    const full = await opened(memory, shortRef, { full: true });
    expect(WORDS.filter((each) => full.includes(each))).toEqual(WORDS);
  });

  test("names a step of Codex's code mode by the command that it ran", async () => {
    const input = 'const r = await tools.exec_command({cmd:"git status --short"}); text(r.output);';
    const item = (payload) => ({ type: "response_item", payload: { call_id: "c1", ...payload } });
    const session = codex("s1")
      .prompt("Look")
      .raw(item({ type: "custom_tool_call", name: "exec", input }))
      .raw(item({ type: "custom_tool_call_output", output: "M a.ts" }))
      .reply("One file changed");
    const text = await opened(await memoryOf(session), "backtrail://s1/turn/0/userMessage");
    expect(text).toContain("1 exec: git status --short");
  });

  test("without an anchor shows every part under its location", async () => {
    const text = await opened(await memoryOf(busy()), "backtrail://s1/turn/0/thinking");
    expect(WORDS.filter((each) => text.includes(each))).toEqual(["bison", "egret"]);
  });

  test("in a turn of hundreds of steps lists the near ones, and counts the others", async () => {
    const session = claude("s1").prompt("Build everything");
    for (let step = 1; step <= 200; step++) session.run(`make ${step}`, step === 100 ? "wombat" : "ok");
    const memory = await memoryOf(session);
    const text = await opened(memory, (await find(memory, "wombat"))[0].shortRef);
    expect(text).toMatch(/^ {2}1-95 Bash x95\n {2}96 Bash: make 96$.*^ {2}105-200 Bash x96$/ms);
    expect(text.length).toBeLessThan(1500);
  });

  test("refuses a step that is none", async () => {
    const memory = await memoryOf(busy());
    await expect(memory.context("s1", { turn: 0, step: 7 })).rejects.toThrow("at most 6");
    await expect(memory.context("s1", { step: 1 })).rejects.toThrow("needs a turn");
  });
});

test("a long session's overview keeps its start and end, and `from` reaches every turn", async () => {
  const session = claude("s1");
  for (let turn = 0; turn < 200; turn++) session.turn("Go on. ".repeat(40), "Done. ".repeat(40));
  const memory = await memoryOf(session);
  expect(await opened(memory, "s1")).toMatch(/^Turn 0 .*are left out.*^Turn 199 /ms);

  const seen = new Set();
  for (let from = 0; from >= 0; ) {
    const text = await opened(memory, "s1", { from });
    expect(text.length).toBeLessThan(17_000);
    for (const [turn] of text.matchAll(/^Turn \d+/gm)) seen.add(turn);
    from = Number(/--from (\d+)/.exec(text)?.[1] ?? -1);
  }
  expect(seen.size).toBe(200);
  expect((await opened(memory, "s1", { full: true })).match(/^Turn \d+/gm)).toHaveLength(200);
  await expect(memory.context("s1", { from: 200 })).rejects.toThrow("Turns go from 0 to 199");
});
