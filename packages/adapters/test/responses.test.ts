import { answeredWith, plansOf, withQuestions } from "@backtrail/activity";
import { claude, codex, copilot } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";
import { claudeAdapter, codexAdapter, copilotAdapter, geminiAdapter, opencodeAdapter } from "../src/index.js";
import { eventsOf, ofType } from "./support.js";

const REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
const PLAN = "# Cool slowly\n\n## Steps\n\n```sh\n# not a heading\n```";
const QUESTION = {
  id: "fuel",
  question: "Which fuel?",
  options: [
    { label: "Gas", description: "Even heat" },
    { label: "Wood", description: "Ash glaze" },
  ],
};
const WOOD = {
  form: "answer",
  author: "human",
  question: { text: "Which fuel?", options: [{ isChosen: false }, { label: "Wood", isChosen: true }] },
};

/** The parts that stand once the records are read. */
function read(adapter, { records }) {
  const events = eventsOf(adapter, records);
  const retracted = new Set(ofType(events, "retract").map(({ key }) => key));
  return ofType(events, "part").flatMap(({ key, part, turn }) =>
    retracted.has(key) ? [] : { ...part, turn },
  );
}
const promptsIn = (parts) => ofType(withQuestions(parts), "prompt");
const shapeOf = (parts) => parts.map(({ turn, type, text }) => [turn, type, text]);

test.each([
  ["Gas, Wood", [true, true]],
  ["Gas, but only in winter", [false, false]],
])("the answer %j chooses %j", (answer, chosen) => {
  const options = QUESTION.options.map((option) => ({ ...option, isChosen: false }));
  expect(
    answeredWith({ text: "Which fuel?", options }, answer).options.map(({ isChosen }) => isChosen),
  ).toEqual(chosen);
});

describe("Claude Code", () => {
  test("keeps an answer's question, options and note", () => {
    const toolUseResult = {
      questions: [QUESTION],
      answers: { "Which fuel?": "Wood" },
      annotations: { "Which fuel?": { notes: "pine only" } },
    };
    const session = claude("s1").tool("AskUserQuestion", { questions: [QUESTION] }, "Answered", {
      toolUseResult,
    });
    expect(promptsIn(read(claudeAdapter, session))).toMatchObject([{ ...WOOD, text: "Wood\npine only" }]);
  });

  test.each([
    [" To tell you how to proceed, the user said:\nuse pine", ["use pine"]],
    [" The user provided the following reason for the rejection:  use pine", ["use pine"]],
    [" The user said:\nuse pine\n\nNote: The user's next message may contain a correction.", ["use pine"]],
    [" STOP what you are doing and wait.", []],
    [
      ' To tell you how to proceed, the user said:\nThe user wants to clarify these questions.\n Questions asked:\n- "Fuel?"\n  Answer: Wood\n- "Size?"\n  (No answer provided)',
      ["Wood"],
    ],
  ])("takes only the user's own words out of a rejection that goes on %j", (rest, typed) => {
    const parts = read(claudeAdapter, claude("s1").tool("Edit", {}, REJECTED + rest, { isError: true }));
    expect(promptsIn(parts).map(({ text }) => text)).toEqual(typed);
    expect(ofType(parts, "toolResult")).toMatchObject([{ isRejected: true }]);
  });

  test("takes no output that quotes a rejection for one", () => {
    const quoted = `${REJECTED} The user said:\nuse pine`;
    expect(
      promptsIn(read(claudeAdapter, claude("s1").run("cat log", quoted).run("make", quoted, 1))),
    ).toEqual([]);
  });

  test("tells what became of each plan, and keeps the approved one as the user edited it", () => {
    const session = claude("s1")
      .tool("ExitPlanMode", { plan: "# Cool fast" }, `${REJECTED} The user said:\nit will crack`, {
        isError: true,
      })
      .tool("ExitPlanMode", { plan: "# Cool" }, "User has approved your plan.", {
        toolUseResult: { plan: PLAN },
      });
    expect(plansOf(read(claudeAdapter, session))).toMatchObject([
      { plan: { heading: "Cool fast" }, status: "rejected", feedback: "it will crack" },
      {
        plan: {
          sections: [
            { heading: "Cool slowly", level: 1 },
            { heading: "Steps", level: 2 },
          ],
        },
        status: "approved",
      },
    ]);
  });

  test("opens a session with the plan and the user's remark, and no interruption before them", () => {
    const session = claude("s1")
      .prompt("[Request interrupted by user for tool use]")
      .prompt(`Implement the following plan:\n\n${PLAN}\n\nUser feedback on this plan: be brief`);
    expect(shapeOf(read(claudeAdapter, session))).toEqual([
      [0, "plan", PLAN],
      [0, "prompt", "be brief"],
    ]);
  });

  test("knows the client's wrappers in their other spellings", () => {
    const session = claude("s1")
      .prompt("Implement the following plan:\r\n\r\n# Cool the kiln")
      .prompt('<channel chat_id="1" source="slack">Open it</channel>', { isMeta: true })
      .prompt("<ide_diagnostics>unused import</ide_diagnostics>Close it")
      .raw({ type: "queue-operation", operation: "enqueue", content: '{"task_id":"b","tool_use_id":"t"}' })
      .prompt("Stop hook feedback:\n[lint.sh]: it failed");
    expect(shapeOf(read(claudeAdapter, session))).toEqual([
      [0, "plan", "# Cool the kiln"],
      [1, "prompt", "Open it"],
      [2, "prompt", "Close it"],
    ]);
  });

  test("takes the tags off pasted text, and no scheduled or generated text for a prompt", () => {
    const session = claude("s1")
      .prompt('Why?\n<pasted_content id="a1">\ncone 6\n</pasted_content id="a1">')
      .raw({ type: "queue-operation", operation: "enqueue", content: "Check the kiln" })
      .prompt("Check the kiln", { isMeta: true })
      .prompt("Carry on", { origin: { kind: "coordinator" } })
      .prompt([
        { type: "tool_result", tool_use_id: "c1", content: [{ type: "tool_reference", tool_name: "Read" }] },
        { type: "text", text: "Tool loaded." },
      ]);
    expect(promptsIn(read(claudeAdapter, session))).toMatchObject([{ text: "Why?\ncone 6" }]);
  });
});

describe("Codex", () => {
  const setGoal = (session, objective) => session.event("thread_goal_updated", { goal: { objective } });

  test("joins an answer with the call that asked", () => {
    const session = codex("s1")
      .item("function_call", {
        name: "request_user_input",
        call_id: "c1",
        arguments: { questions: [QUESTION] },
      })
      .item("function_call_output", { call_id: "c1", output: '{"answers":{"fuel":{"answers":["Wood"]}}}' });
    expect(promptsIn(read(codexAdapter, session))).toMatchObject([{ ...WOOD, text: "Wood" }]);
  });

  test("gives a goal once, and not when the agent worded it", () => {
    const session = codex("s1").prompt("/goal Fire it");
    for (const objective of ["Fire it", "Fire it", "Glaze it", "Glaze it"]) setGoal(session, objective);
    session.item("function_call", {
      name: "create_goal",
      call_id: "c1",
      arguments: { objective: "Sell it" },
    });
    const typed = promptsIn(read(codexAdapter, setGoal(session, "Sell it")));
    expect(typed.map(({ text }) => text)).toEqual(["/goal Fire it", "Glaze it"]);
  });

  test("gives speech once, though it is also handed to the model", () => {
    const session = codex("s1")
      .record("realtime_item", {
        type: "frame",
        channels: { voice_transcript: { role: "user", text: "Salt & soda" } },
      })
      .prompt("<realtime_delegation>\n  <input>Salt &amp; soda</input>\n</realtime_delegation>");
    expect(promptsIn(read(codexAdapter, session))).toMatchObject([{ text: "Salt & soda", form: "spoken" }]);
  });

  test("tells plans, timers, comments and interruptions apart, each in its turn", () => {
    const session = codex("s1")
      .turn("Think", `<proposed_plan>\n${PLAN}\n</proposed_plan>`)
      .prompt(`PLEASE IMPLEMENT THIS PLAN:\n${PLAN}`)
      .event("turn_aborted", { reason: "interrupted" })
      .prompt("<heartbeat>\n<instructions>\nWatch the kiln\n</instructions>\n</heartbeat>")
      .prompt(
        "\n# Diff comments:\n\n## Comment 1\nFile: a.ts\nComment:\ntoo hot\n\n## My request for Codex:\nsee above\n",
      );
    const parts = read(codexAdapter, session);
    expect(shapeOf(parts)).toEqual([
      [0, "prompt", "Think"],
      [0, "plan", PLAN],
      [1, "plan", PLAN],
      [1, "interruption", ""],
      [2, "agentMessage", "Watch the kiln"],
      [3, "prompt", "too hot\nsee above"],
    ]);
    expect(plansOf(parts)).toMatchObject([{ status: "approved" }, { status: "approved" }]);
  });
});

test("Copilot CLI gives answers, feedback and interruptions", () => {
  const restrictedProperties = { question: "Which fuel?", choices: '["Gas","Wood"]' };
  const session = copilot("s1")
    .event("tool.execution_complete", {
      result: { content: "User selected: Wood" },
      toolTelemetry: { restrictedProperties },
    })
    .event("tool.execution_complete", {
      success: false,
      error: { message: "The user rejected this tool call. User feedback: use pine" },
    })
    .event("abort", { reason: "user_initiated" });
  expect(read(copilotAdapter, session).filter(({ type }) => type !== "toolResult")).toMatchObject([
    WOOD,
    { form: "feedback", text: "use pine" },
    { type: "interruption" },
  ]);
});

test("OpenCode gives answers, feedback and interruptions", () => {
  const error =
    "The user rejected permission to use this specific tool call with the following feedback: use pine";
  const parts = opencodeAdapter.decode({
    type: "message",
    data: { role: "assistant", error: { name: "MessageAbortedError" } },
    parts: [
      {
        type: "tool",
        tool: "question",
        state: { status: "completed", input: { questions: [QUESTION] }, metadata: { answers: [["Wood"]] } },
      },
      { type: "tool", tool: "edit", state: { status: "error", error } },
    ],
  });
  expect(promptsIn(parts)).toMatchObject([WOOD, { form: "feedback", text: "use pine" }]);
  expect(parts.at(-1).type).toBe("interruption");
});

test("Gemini CLI gives answers, feedback and interruptions", () => {
  const call = (name, args, output) => ({
    name,
    args,
    status: "success",
    result: [{ functionResponse: { response: { output } } }],
  });
  const toolCalls = [
    call("ask_user", { questions: [QUESTION] }, '{"answers":{"0":"Wood"}}'),
    call("exit_plan_mode", {}, "Plan rejected. User feedback: use pine\n\nThe plan is stored at: a.md"),
  ];
  expect(promptsIn(geminiAdapter.decode({ type: "gemini", toolCalls }))).toMatchObject([
    WOOD,
    { text: "use pine" },
  ]);
  expect(geminiAdapter.decode({ type: "info", content: "Request cancelled." })).toMatchObject([
    { type: "interruption" },
  ]);
});
