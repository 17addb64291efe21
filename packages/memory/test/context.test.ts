import { RECALL_START } from "@backtrail/schema";
import { memoryOf, temporaryHome } from "@backtrail/testing/home";
import { find, placesOf } from "@backtrail/testing/results";
import { claude, codex, PROVIDERS } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";
import { contentBlockSchema } from "../src/schemas.js";

const spawned = (agentId, status = "completed") => ({
  toolUseResult: { agentId, status, agentType: "Explore", description: "Audit", totalDurationMs: 1200 },
});

describe("an overview", () => {
  test("sums up each turn", async () => {
    const session = claude("s1")
      .prompt([{ type: "text", text: "Fix this" }, { type: "image" }])
      .thinking("Hm")
      .run("npm test", "1 failed", 1)
      .run("npm test", "ok")
      .reply("First.")
      .reply("Second.")
      .compact("s".repeat(500))
      .turn("Go on");
    const memory = await memoryOf(session);
    expect(await memory.context("s1")).toMatchObject({
      marker: RECALL_START,
      sessionId: "s1",
      cwd: "/work/shop",
      model: "claude-test",
      branchedFrom: null,
      compacted: true,
      turns: [
        {
          turnIndex: 0,
          userMessage: "Fix this\n[image attached]",
          assistantMessage: "First.\n\nSecond.",
          toolSummary: { Bash: 2 },
          hasThinking: true,
          isError: true,
          compactionSummary: null,
        },
        {
          turnIndex: 1,
          userMessage: "Go on",
          hasThinking: false,
          isError: false,
          compactionSummary: `${"s".repeat(400)}... [truncated, use L2 for full text]`,
        },
      ],
      stats: { totalTurns: 2, totalToolCalls: 2, totalTokens: { input: 600, output: 60 } },
    });
    expect((await memory.context("s1", { turn: 1 })).compactionSummary).toBe("s".repeat(500));
  });

  test("that is too long cuts its longest messages until it fits, unless asked for in full", async () => {
    const memory = await memoryOf(claude("s1").turn("a".repeat(90_000), "b".repeat(100_000)));
    expect((await memory.context("s1")).turns).toMatchObject([
      {
        userMessage: "a".repeat(90_000),
        assistantMessage: `${"b".repeat(200)}... [truncated, use L2 for full text]`,
      },
    ]);
    expect((await memory.context("s1", { full: true })).turns[0].assistantMessage).toHaveLength(100_000);
  });
});

describe("a turn", () => {
  test("shows every kind of block, in order", async () => {
    const hook = {
      type: "hook_success",
      hookName: "PreToolUse:Bash",
      toolUseID: "c1",
      command: "./check",
      stdout: "fine",
      exitCode: 0,
    };
    const session = claude("s1")
      .prompt("Go")
      .record("attachment", {
        attachment: { type: "file", filename: "/work/shop/cart.js", content: "total" },
      })
      .thinking("Hm")
      .call("c0", "ExitPlanMode", { plan: "Round once", planFilePath: "/plans/a.md" })
      .result("c0", "Approved")
      .call("c1", "Bash", { command: "npm test" })
      .record("attachment", { attachment: hook })
      .result("c1", "ok")
      .record("attachment", { attachment: { type: "queued_command", prompt: "And the docs" } })
      .tool("Agent", { prompt: "Audit it" }, "All well", spawned("a1"))
      .tool("Agent", { prompt: "Count them" }, "Launched", spawned("a2", "async_launched"))
      .prompt("<task-notification><summary>Counted</summary></task-notification>")
      .reply("Done.")
      .record("system", {
        subtype: "local_command",
        content: "<local-command-stdout>3 files</local-command-stdout>",
      })
      .record("system", { subtype: "away_summary", content: "We rounded." })
      .record("system", { subtype: "turn_duration", durationMs: 9000 })
      .prompt('<teammate-message teammate_id="reviewer">Looks right</teammate-message>')
      .tool("SendMessage", { to: "reviewer", summary: "Thanks" }, "Sent");
    const memory = await memoryOf(
      session,
      session.agent("a1").prompt("Audit it").run("ls", "a").reply("All well"),
    );
    const [first, second] = [
      await memory.context("s1", { turn: 0 }),
      await memory.context("s1", { turn: 1 }),
    ];

    expect(first).toMatchObject({
      userMessage: "Go",
      model: "claude-test",
      durationMs: 9000,
      tokenUsage: { input: 600, output: 60 },
    });
    const agent = {
      agentId: "a1",
      name: "Audit",
      type: "Explore",
      status: "completed",
      durationMs: 1200,
      toolUseCount: 1,
    };
    expect(first.contentBlocks).toMatchObject([
      { kind: "attachment", path: "/work/shop/cart.js", content: "total" },
      { kind: "thinking", text: "Hm", timestamp: "2026-03-01T10:00:02.000Z" },
      { kind: "plan_mode", plan: "Round once", planFilePath: "/plans/a.md", status: "approved" },
      {
        kind: "tool_calls",
        toolCalls: [{ id: "c1", name: "Bash", input: { command: "npm test" }, result: "ok", isError: false }],
      },
      {
        kind: "hook_event",
        events: [
          {
            eventName: "PreToolUse",
            toolName: "Bash",
            toolUseId: "c1",
            command: "./check",
            output: "fine",
            exitCode: 0,
          },
        ],
      },
      { kind: "queued_prompt", content: "And the docs" },
      { kind: "tool_calls", toolCalls: [{ name: "Agent" }] },
      { kind: "sub_agent", agents: [{ ...agent, prompt: "Audit it", resultText: "All well" }] },
      { kind: "tool_calls", toolCalls: [{ name: "Agent" }] },
      { kind: "background_agent", agents: [{ agentId: "a2", isBackground: true, prompt: "Count them" }] },
      { kind: "task_notification", content: "Counted" },
      { kind: "text", text: "Done." },
      { kind: "local_command", content: "3 files" },
      { kind: "recap", content: "We rounded." },
    ]);
    expect(second).toMatchObject({
      userMessage: null,
      contentBlocks: [
        { kind: "agent_message", sender: "reviewer", body: "Looks right", reply: { summary: "Thanks" } },
        {},
      ],
    });
    expect((await memory.context("s1")).turns[1].agentMessages).toEqual([
      { sender: "reviewer", body: "Looks right" },
    ]);
    const responding = await memoryOf(
      claude("s2")
        .prompt("Go")
        .call("c1", "AskUserQuestion", { questions: [{ question: "Which?" }] })
        .result("c1", 'User has answered your questions: "Which?"="Cents". You can now continue.')
        .call("c2", "Edit", {})
        .result("c2", "The user doesn't want to proceed with this tool use. The user said:\nNot that", {
          isError: true,
        })
        .prompt("[Request interrupted by user]"),
    );
    const third = await responding.context("s2", { turn: 0 });
    expect(third.contentBlocks.filter(({ kind }) => kind !== "tool_calls")).toMatchObject([
      { kind: "answer", question: "Which?", content: "Cents" },
      { kind: "feedback", toolName: "Edit", content: "Not that" },
      { kind: "interruption" },
    ]);
    const shown = [first, second, third].flatMap(({ contentBlocks }) =>
      contentBlocks.map(({ kind }) => kind),
    );
    expect(new Set(shown)).toEqual(new Set(contentBlockSchema.options.map(({ shape }) => shape.kind.value)));
  });

  test.each([
    { status: "pending", answer: (session) => session },
    { status: "rejected", answer: (session) => session.result("c1", "No", { isError: true }) },
  ])("shows a plan as $status", async ({ status, answer }) => {
    const memory = await memoryOf(
      answer(claude("s1").prompt("Plan").call("c1", "ExitPlanMode", { plan: "Round once" })),
    );
    expect((await memory.context("s1", { turn: 0 })).contentBlocks).toMatchObject([
      { kind: "plan_mode", status, planFilePath: null },
    ]);
  });

  test.each(PROVIDERS)(
    "of $provider shows what a command did, and cuts its output unless asked for in full",
    async ({ start }) => {
      const memory = await memoryOf(start("s1").prompt("Go").run("make", "x".repeat(12_000), 2));
      const callOf = async (full) =>
        (await memory.context("s1", { turn: 0, full })).contentBlocks[0].toolCalls[0];
      expect(await callOf(false)).toMatchObject({
        result: expect.toSatisfy(({ length }) => length === 10_000),
        resultTruncated: true,
        isError: true,
        actions: [{ type: "command", command: "make", exitCode: 2 }],
      });
      expect(await callOf(true)).toMatchObject({
        result: expect.stringContaining("x".repeat(12_000)),
        resultTruncated: false,
      });
    },
  );

  test("shows more of the one result that a hit's ref names", async () => {
    const log = "served in time\n".repeat(2000);
    const memory = await memoryOf(claude("s1").prompt("Go").run("cat a", log).run("cat b", `${log}aardvark`));
    const { contentBlocks } = await memory.context((await find(memory, "aardvark"))[0].shortRef);
    expect(contentBlocks[0].toolCalls).toMatchObject([
      { resultTruncated: true },
      { resultTruncated: false, result: expect.stringContaining("aardvark") },
    ]);
  });

  test("shows spilled output in place of its preview, as the side file last stood", async () => {
    const session = claude("s1").prompt("Go").call("c1", "Bash", { command: "cat log" });
    const spill = `${session.folder}/tool-results/b1.txt`;
    const home = temporaryHome().write(spill, "aardvark");
    const preview = `<persisted-output>\nOutput too large. Full output saved to: ${home.at(spill)}\n\nPreview:\naardvark\n</persisted-output>`;
    const memory = await home.refreshed();
    home.save(session.result("c1", preview)).write(spill, "aardvark bison");
    await memory.refresh();
    expect(await find(memory, "aardvark")).toMatchObject([
      { location: "turn/0/toolCall/c1/result", toolName: "Bash", snippet: "aardvark bison" },
    ]);
    expect((await memory.context("s1", { turn: 0 })).contentBlocks).toMatchObject([
      { toolCalls: [{ result: "aardvark bison" }] },
    ]);
  });
});

describe("a sub-agent", () => {
  function parallel() {
    const session = claude("s1")
      .prompt("Go")
      .call("c1", "Agent", { prompt: "First" })
      .call("c2", "Agent", { prompt: "Second" })
      .result("c2", "Done", spawned("b22"))
      .result("c1", "Done", spawned("a11"));
    return [
      session,
      session.agent("a11").turn("First"),
      session.agent("b22").turn("Second").turn("More", "aardvark"),
    ];
  }

  test("opens with its own call and turns, and its hits lead there", async () => {
    const memory = await memoryOf(...parallel());
    expect(await memory.sessions()).toHaveLength(1);
    expect(await memory.context("s1", { agent: "b2" })).toMatchObject({
      sessionId: "s1",
      agentId: "b22",
      name: "Audit",
      type: "Explore",
      parentToolCallId: "c2",
      isBackground: false,
      teamContext: null,
      overview: {
        turns: [{ userMessage: "Second" }, { userMessage: "More" }],
        stats: { totalTokens: { input: 200 } },
      },
    });
    expect((await memory.context("s1")).turns[0].subAgents).toMatchObject([
      { agentId: "a11" },
      { agentId: "b22" },
    ]);

    const [hit] = await find(memory, "aardvark");
    expect(hit).toMatchObject({
      sessionId: "s1",
      location: "agent/b22/turn/1/assistantMessage",
      agentName: "Audit",
    });
    const turn = await memory.context("s1", { agent: "b22", turn: 1 });
    expect(turn).toMatchObject({ agentId: "b22", userMessage: "More" });
    expect(await memory.context(hit.ref)).toEqual({ ...turn, location: hit.location });
    expect(await memory.context("b22")).toMatchObject({ sessionId: "s1", agentId: "b22" });
  });

  test("in a nested folder, with no call that started it, belongs to its session", async () => {
    const session = claude("s1").turn("Go");
    const agent = session.agent("a1", "workflows/wf_1/").turn("Step", "aardvark");
    const home = temporaryHome(session, agent).write(agent.path.replace(".jsonl", ".meta.json"), {
      agentType: "worker",
    });
    const memory = await home.refreshed();
    expect(await placesOf(memory, "aardvark")).toEqual(["s1/agent/a1/turn/0/assistantMessage"]);
    expect((await memory.context("s1")).agents).toMatchObject([{ agentId: "a1", type: "worker" }]);
    expect(await memory.context("s1", { agent: "a1" })).toMatchObject({ parentToolCallId: null });
  });

  test("whose session's file is gone can still be found and opened", async () => {
    const memory = await memoryOf(parallel()[2]);
    expect(await memory.sessions()).toMatchObject([{ sessionId: "s1", project: "shop" }]);
    expect(await memory.context((await find(memory, "aardvark"))[0].ref)).toMatchObject({
      userMessage: "More",
    });
  });

  test("that a fork inherited is not the fork's own, and opens in the ancestor", async () => {
    const [session, ...agents] = parallel();
    const memory = await memoryOf(session, ...agents, session.fork("child").turn("Go on"));
    expect(await memory.context("child")).toMatchObject({
      agents: [],
      turns: [{ subAgents: [{ agentId: "a11" }, { agentId: "b22" }] }, {}],
    });
    expect(await memory.context("child", { agent: "b22" })).toEqual(
      await memory.context("s1", { agent: "b22" }),
    );
  });

  test("in a team has its role and its current task, also after the team is deleted", async () => {
    const session = claude("s1").turn("Start a team");
    const members = [
      { name: "lead", agentType: "team-lead" },
      { name: "code-reviewer", agentType: "general" },
      { name: "tester", agentType: "general", prompt: "Try the coupons" },
    ];
    const task = (id, owner, status) => [
      `.claude/tasks/qa/${id}.json`,
      { id, subject: `Task ${id}`, owner, status },
    ];
    const home = temporaryHome(
      session,
      session.agent("a1").turn("You are the code reviewer, and report to the lead"),
      session.agent("a2").turn("Try the coupons"),
      session.agent("a3").turn("Something else"),
    )
      .write(".claude/teams/qa/config.json", { leadSessionId: "s1", members })
      .write(...task("1", "code-reviewer", "in_progress"))
      .write(...task("2", "code-reviewer", "pending"));
    const memory = await home.refreshed();
    home
      .write(...task("1", "code-reviewer", "completed"))
      .write(...task("2", "code-reviewer", "in_progress"));
    await memory.refresh();
    home.remove(".claude");
    await memory.indexRebuild();

    const teamOf = async (agent) => (await memory.context("s1", { agent })).teamContext;
    expect(await teamOf("a1")).toEqual({
      teamName: "qa",
      role: "code-reviewer",
      currentTask: { id: "2", subject: "Task 2", status: "in_progress" },
    });
    expect(await teamOf("a2")).toEqual({ teamName: "qa", role: "tester", currentTask: null });
    expect(await teamOf("a3")).toBeNull();
  });

  test("that is a recorded teammate opens by its name", async () => {
    const memory = await temporaryHome().copyCorpus("claude-code").refreshed();
    expect(await memory.context("7d54fa45", { agent: "reviewer" })).toMatchObject({
      isBackground: true,
      teamContext: { role: "reviewer" },
    });
  });
});

describe("a target", () => {
  const first = claude("abcd-1").turn("aardvark").turn("bison");
  const history = () =>
    memoryOf(
      first,
      first.agent("a1").turn("cheetah"),
      codex("abcd-22").turn("dingo").turn("egret"),
      claude("abcd-1x").turn("Other"),
    );
  const link = (path) => `claude-history://session/${encodeURIComponent(`/home/ann/${path}`)}`;

  test("is an id, a unique start of one, a ref or a link", async () => {
    const memory = await history();
    const bison = first.records[2].uuid;
    for (const [target, want] of [
      ["abcd-1", { sessionId: "abcd-1", turns: [{}, {}] }],
      [" abcd-2\n", { sessionId: "abcd-22" }],
      ["backtrail://abcd-2", { sessionId: "abcd-22", turns: [{}, {}] }],
      ["backtrail://abcd-1/turn/1", { userMessage: "bison" }],
      ["backtrail://abcd-1/agent/a1", { agentId: "a1", overview: {} }],
      [link(first.path), { sessionId: "abcd-1", turns: [{}, {}] }],
      [`${link(first.path)}?uuid=${bison}`, { userMessage: "bison" }],
      [link(`${first.folder}/subagents/agent-a1.jsonl`), { agentId: "a1" }],
    ])
      expect(await memory.context(target), target).toMatchObject(want);
  });

  test("follows its anchor over its turn number, and the options over both", async () => {
    const memory = await history();
    for (const word of ["bison", "egret"]) {
      const [{ ref }] = await find(memory, word);
      expect(await memory.context(ref.replace("turn/1", "turn/7"))).toMatchObject({
        userMessage: word,
        location: "turn/1/userMessage",
      });
      expect(await memory.context(ref, { turn: 0 })).toMatchObject({ turnIndex: 0 });
      expect(await memory.context(ref.replace(/#.*/, "#unknown"))).toMatchObject({ userMessage: word });
    }
  });

  test("that names nothing fails with the cause and what there is", async () => {
    const memory = await history();
    for (const [target, options, code, says] of [
      ["zzz", {}, "session_not_found", "backtrail sessions"],
      ["abc%", {}, "session_not_found", "abc%"],
      ["abcd", {}, "ambiguous_session", "abcd-1, abcd-1x, abcd-22"],
      ["abcd-1", { turn: 2 }, "turn_not_found", "0 to 1"],
      ["abcd-1", { turn: -1 }, "invalid_argument", "turn"],
      ["abcd-1", { agent: "zz" }, "agent_not_found", "a1"],
      ["backtrail://event/zz", {}, "event_not_found", "zz"],
      ["backtrail://abcd-1/nonsense", {}, "invalid_argument", "nonsense"],
      ["", {}, "invalid_argument", "an id or a ref"],
    ])
      await expect(memory.context(target, options), target).rejects.toMatchObject({
        code,
        message: expect.stringContaining(says),
      });
  });
});
