import { memoryOf, temporaryHome } from "@backtrail/testing/home";
import { find, placesOf, portraitOf } from "@backtrail/testing/results";
import { claude } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

const TASK = "Mend the exporter";
const REPORT = "The okapi exporter is mended.";
const LAST_CALL = { input_tokens: 700, output_tokens: 70 };

/** A session whose sub-agent makes two calls of 100 input tokens, and a last one that only its result counts. */
function delegating({ relays = true } = {}) {
  const main = claude("s1").prompt("Fix it").call("task", "Task", { prompt: TASK });
  const agent = main
    .agent("a1")
    .prompt(TASK)
    .tool("Write", { file_path: "/work/shop/export.ts", content: "pelican" }, "File created")
    .run("git commit -m 'Mend the exporter'", "[main 1a2b3c4] Mend the exporter\n 1 file changed");
  for (const { type, uuid, timestamp, message } of relays ? agent.records : []) {
    const data = { type: "agent_progress", agentId: "a1", message: { type, uuid, timestamp, message } };
    main.record("progress", { parentToolUseID: "task", data });
  }
  agent.reply(REPORT, { usage: LAST_CALL });
  const toolUseResult = { status: "completed", agentId: "a1", usage: LAST_CALL };
  main.result("task", REPORT, { toolUseResult }).reply("Done.");
  return { main, agent };
}

async function expectWholeAgent(memory) {
  expect(await placesOf(memory, "pelican")).toEqual([
    expect.stringMatching(/^s1\/agent\/a1\/turn\/0\/toolCall/),
  ]);
  expect(await memory.events({ type: "git_commit" })).toHaveLength(1);
  expect(await memory.sessions()).toMatchObject([{ turnCount: 1, tokens: { input: 1100, output: 110 } }]);
  expect((await memory.stats()).totals.tokens).toMatchObject({ input: 1100, output: 110 });
  expect(await memory.context("s1", { agent: "a1" })).toMatchObject({
    parentToolCallId: "task",
    overview: {
      turns: [{ userMessage: TASK, assistantMessage: REPORT, toolSummary: { Write: 1, Bash: 1 } }],
    },
  });
  expect(await memory.indexStats()).toMatchObject({ indexedSubagents: 1 });
  expect((await memory.indexStats()).skipped).toEqual({});
}

describe("a sub-agent that progress records relay", () => {
  test("has its calls, commits, tokens and report", async () => {
    const memory = await memoryOf(delegating().main);
    await expectWholeAgent(memory);
    expect(await placesOf(memory, "okapi")).toEqual(["s1/turn/0/toolCall/task/result"]);
  });

  test.each(["the progress", "its file", "half of the progress"])(
    "counts once beside its own file when %s comes first",
    async (first) => {
      const { main, agent } = delegating();
      // Its file need not give a record the id that the progress gave it.
      for (const record of agent.records) record.uuid += "-own";
      const home = temporaryHome();
      if (first === "its file") home.save(agent);
      else home.write(main.path, main.records.slice(0, first === "the progress" ? undefined : 6));
      const memory = await home.refreshed();
      const later = { "the progress": [agent], "its file": [main] }[first] ?? [agent, main];
      for (const transcript of later) {
        home.save(transcript);
        await memory.refresh();
      }
      await expectWholeAgent(memory);
      const words = ["pelican", "okapi", "exporter"];
      expect(await portraitOf(memory, words)).toEqual(await portraitOf(await home.afresh(), words));
    },
  );

  test.each([true, false])("is not a fork's own, where its file exists: %s", async (hasFile) => {
    const { main, agent } = delegating();
    const memory = await memoryOf(main, main.fork("s2").turn("Go on"), ...(hasFile ? [agent] : []));
    expect(await find(memory, "pelican")).toHaveLength(1);
    expect((await memory.stats()).totals.tokens.input).toBe(1200);
    expect((await memory.context("s2")).agents).toEqual([]);
    expect((await memory.context("s2", { agent: "a1" })).sessionId).toBe("s1");
  });

  test("is read once from records that each repeat all of its messages", async () => {
    const { main } = delegating();
    const sent = [];
    for (const { data } of main.records.filter(({ type }) => type === "progress")) {
      sent.push(data.message);
      data.normalizedMessages = [...sent];
    }
    await expectWholeAgent(await memoryOf(main));
  });
});

describe("a sub-agent whose transcript is gone", () => {
  test("shows its task and its result", async () => {
    const memory = await memoryOf(delegating({ relays: false }).main);
    expect((await memory.context("s1", { agent: "a1" })).overview).toMatchObject({
      turns: [{ userMessage: TASK, assistantMessage: REPORT }],
      stats: { totalTokens: { input: 700, output: 70 } },
    });
  });

  const notice = `<task-notification><task-id>a1</task-id><result>${REPORT}</result></task-notification>`;

  test.each([true, false])(
    "has its queued report once, where that was delivered: %s",
    async (isDelivered) => {
      const main = claude("s1")
        .prompt("Fix it")
        .call("task", "Agent", { prompt: TASK })
        .result("task", "Launched.", { toolUseResult: { status: "async_launched", agentId: "a1" } })
        .raw({ type: "queue-operation", operation: "enqueue", content: notice });
      const memory = await memoryOf(isDelivered ? main.prompt(notice) : main);
      expect(await memory.context("s1", { agent: "a1", turn: 0 })).toMatchObject({
        userMessage: TASK,
        contentBlocks: [{ text: REPORT }],
        tokenUsage: null,
      });
      expect((await memory.search("okapi")).totalHits).toBe(1);
    },
  );
});
