import { memoryOf, memoryOfCase, temporaryHome } from "@backtrail/testing/home";
import { find, placesOf } from "@backtrail/testing/results";
import { claude, codex, copilot } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const ID = "11111111-0000-4000-8000-000000000001";

test("a side question's replay of the conversation makes no second count and no second hit", async () => {
  const memory = await memoryOfCase("btw-replay");
  expect((await memory.sessions())[0].tokens).toEqual({ input: 1010, output: 105 });
  expect(await placesOf(memory, "pelican")).toEqual([
    `${ID}/turn/0/assistantMessage`,
    `${ID}/turn/0/userMessage`,
  ]);
  expect((await memory.outline(ID)).agents).toMatchObject([{ tokens: { input: 10, output: 5 } }]);
});

test("an advisor's advice is its call's result, and its tokens count once, for its own model", async () => {
  const memory = await memoryOfCase("advisor-result");
  expect(await find(memory, "pelican")).toMatchObject([
    { kind: "toolResult", ref: expect.stringContaining("toolCall/srvtoolu_01/result") },
  ]);
  expect((await memory.stats()).models).toEqual([
    { model: "big", tokens: { input: 50_000, freshInput: 50_000, output: 4000 } },
    { model: "small", tokens: { input: 20, freshInput: 20, output: 300 } },
  ]);
  expect((await memory.context(ID, { turn: 0 })).contextUsage).toEqual({ tokens: 10 });
});

test("input is split by what the cache did, and a turn has its fullest context", async () => {
  const cached = (read) => ({
    usage: {
      input_tokens: 3,
      cache_creation_input_tokens: 40,
      cache_read_input_tokens: read,
      output_tokens: 7,
    },
  });
  const usage = { input_tokens: 500, cached_input_tokens: 300, output_tokens: 9 };
  const info = { total_token_usage: usage, last_token_usage: usage, model_context_window: 2000 };
  const memory = await memoryOf(
    claude("s1").prompt("Go").reply("One", cached(1000)).reply("Two", cached(2000)),
    codex("s2").prompt("Go").record("event_msg", { type: "token_count", info }),
  );
  expect((await memory.stats()).models).toEqual([
    {
      model: "claude-test",
      tokens: { input: 3086, freshInput: 6, cacheWrite: 80, cacheRead: 3000, output: 14 },
    },
    { model: "gpt-test", tokens: { input: 500, freshInput: 200, cacheRead: 300, output: 9 } },
  ]);
  expect((await memory.context("s1", { turn: 0 })).contextUsage).toEqual({ tokens: 2043 });
  expect((await memory.context("s2", { turn: 0 })).contextUsage).toEqual({ tokens: 500, window: 2000 });
});

test("Copilot's input is absent until a shutdown counts it, for each model and once over resumes", async () => {
  const total = (inputTokens, outputTokens) => ({
    usage: { inputTokens, outputTokens, cacheReadTokens: 10 },
  });
  const session = copilot("s1").prompt("Go").event("assistant.message", { content: "One", outputTokens: 5 });
  const home = temporaryHome(session);
  const memory = await home.refreshed();
  expect((await memory.sessions())[0].tokens).toEqual({ output: 5 });

  session.event("session.shutdown", { modelMetrics: { large: total(100, 5) } }).prompt("Again");
  session.event("session.shutdown", { modelMetrics: { large: total(300, 8), small: total(50, 2) } });
  home.save(session);
  await memory.refresh();
  const { totals, models } = await memory.stats();
  expect(totals.tokens).toEqual({ input: 350, freshInput: 330, cacheRead: 20, output: 10 });
  expect(models.slice(0, 2)).toMatchObject([
    { model: "large", tokens: { input: 300 } },
    { model: "small", tokens: { input: 50, output: 2 } },
  ]);
  expect(await memory.context("s1", { turn: 1 })).not.toHaveProperty("contextUsage");
});

test("a session whose client recorded no tokens has no counts", async () => {
  const memory = await memoryOf(claude("s1").prompt("Go").reply("Done.", { usage: undefined }));
  expect((await memory.sessions())[0].tokens).toStrictEqual({});
  expect((await memory.stats()).totals.tokens).toStrictEqual({});
});
