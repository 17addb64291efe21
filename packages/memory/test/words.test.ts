import { memoryOf, memoryOfCase, temporaryHome } from "@backtrail/testing/home";
import { storedText } from "@backtrail/testing/stored";
import { claude, codex } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

const REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
const PLAN = "# Plan: Stream the `heron` importer\n\n## Context\n\nIt holds the whole catalogue in memory.";
const QUESTION = { question: "Which queue holds the retries?", options: [{ label: "Redis" }] };

const hitsOf = async (memory, query, options = {}) =>
  (await memory.search(query, options)).results.flatMap(({ hits }) => hits);
const titlesOf = async (memory) => (await memory.sessions()).map(({ title }) => title).sort();

/** A session in which the user answers, corrects and interrupts, while the client queues a note of its own. */
const steered = () =>
  claude("s1")
    .prompt("Tidy the billing module")
    .raw({
      type: "queue-operation",
      operation: "enqueue",
      content: '{"task_id":"b1","task_type":"local_bash"}',
    })
    .call("ask", "AskUserQuestion", { questions: [QUESTION] })
    .result("ask", "User has answered your questions", {
      toolUseResult: { questions: [QUESTION], answers: { [QUESTION.question]: "plain walrus tables" } },
    })
    .call("edit", "Edit", { file_path: "/work/shop/ledger.ts" })
    .result("edit", `${REJECTED} To tell you how to proceed, the user said:\nthe ledger is frozen`, {
      isError: true,
    })
    .prompt("[Request interrupted by user]");

describe("the person's words", () => {
  test("on rejecting a call are one prompt hit", async () => {
    const memory = await memoryOfCase("rejection-feedback");
    expect(await hitsOf(memory, "do not touch", { kind: "prompt" })).toHaveLength(1);
    expect(await hitsOf(memory, "pelican")).toMatchObject([{ kind: "prompt" }]);
  });

  test("on rejecting a call do not make it a failure", async () => {
    const memory = await memoryOf(steered());
    const { contentBlocks } = await memory.context("s1", { turn: 0 });
    expect(contentBlocks.flatMap((block) => block.toolCalls ?? []).at(-1)).toMatchObject({
      isRejected: true,
    });
    expect((await memory.context("s1")).turns).toMatchObject([{ isError: false }]);
  });

  test("after /plan are one hit, though the client sends them again", async () => {
    const planned = (id: string, request: string) =>
      claude(id)
        .prompt(`<command-name>/plan</command-name><command-args>${request}</command-args>`)
        .prompt("<local-command-stdout>Enabled plan mode</local-command-stdout>");
    const memory = await memoryOf(
      planned("s1", "stream the heron importer").turn("stream the heron importer"),
      planned("s2", "split the egret table").turn("and keep its keys"),
    );
    for (const word of ["heron", "egret"]) expect((await memory.search(word)).totalHits).toBe(1);
    expect((await memory.context("s1")).turns.at(-1).userMessage).toBe("stream the heron importer");
  });

  test("in an answer to Codex are found by the question, and shown with it", async () => {
    const questions = [{ id: "queue", ...QUESTION }];
    const answers = { queue: { answers: ["Redis"] } };
    const memory = await memoryOf(
      codex("s1")
        .prompt("Tidy the billing module")
        .item("function_call", {
          call_id: "c",
          name: "request_user_input",
          arguments: JSON.stringify({ questions }),
        })
        .item("function_call_output", { call_id: "c", output: JSON.stringify({ answers }) }),
    );
    expect(await hitsOf(memory, "retries", { kind: "prompt" })).toMatchObject([
      { snippet: `${QUESTION.question} → Redis` },
    ]);
  });

  test("from a chat channel each open a turn", async () => {
    const memory = await memoryOfCase("channel-messages");
    expect((await memory.context("11111111")).turns.map(({ userMessage }) => userMessage)).toEqual([
      "please rotate the pelican certificate tonight",
      "and raise the walrus quota to forty",
    ]);
    expect(await titlesOf(memory)).toEqual(["please rotate the pelican certificate tonight"]);
  });

  test("in the Codex app are the request alone", async () => {
    const memory = await memoryOfCase("codex-desktop-wrapper");
    expect(await titlesOf(memory)).toEqual(["align the walrus footer", "make the pelican banner narrower"]);
    expect(await hitsOf(memory, "narwhal", { kind: "prompt" })).toEqual([]);
  });

  test("in a Codex goal are one hit, and the title", async () => {
    const memory = await memoryOfCase("codex-goal");
    expect(await hitsOf(memory, "pelican")).toMatchObject([{ kind: "prompt" }]);
    expect(await titlesOf(memory)).toEqual([
      "Port the pelican importer to streaming and keep every test green",
    ]);
  });

  test("in private tags are never stored, but code that names the tag is", async () => {
    const home = temporaryHome(claude("s2").turn("Why does `<private>` hide the quokka field?")).copyCase(
      "private-tags",
    );
    const memory = await home.refreshed();
    expect(await hitsOf(memory, "neutral tone")).toHaveLength(1);
    expect(await hitsOf(memory, "quokka")).toHaveLength(1);
    expect(storedText(home)).toContain("neutral tone");
    expect(storedText(home)).not.toMatch(/pelicanworks/i);
  });

  test("are found with their question, and a sub-agent's task is none of them", async () => {
    const session = steered();
    const memory = await memoryOf(session, session.agent("a1").turn("Count the narwhal invoices"));
    const [answer] = await hitsOf(memory, "walrus", { kind: "prompt" });
    expect(answer.snippet).toMatch(/Which queue holds the retries\?\s+→ plain walrus tables/);
    expect(await hitsOf(memory, "narwhal")).toMatchObject([{ kind: "task" }]);
  });

  test("are shown as theirs in an overview, an export, a handoff and after a compaction", async () => {
    const memory = await memoryOf(steered());
    expect((await memory.context("s1")).turns).toMatchObject([
      {
        queuedPrompts: [],
        responses: [
          { question: QUESTION.question, text: "plain walrus tables" },
          { question: null, text: "the ledger is frozen" },
        ],
        interrupted: true,
      },
    ]);
    const { content } = await memory.export("s1", { format: "md", noTools: true });
    expect(content).toMatch(
      /\*\*User\*\*\s+plain walrus tables\s+\*\*User, on Edit\*\*\s+the ledger is frozen\s+\*\*Interrupted/,
    );
    const { text: brief } = await memory.handoff("s1");
    expect(brief).toContain("Turn 0, on Edit: the ledger is frozen");
    expect(brief).toContain("The user interrupted its last turn.");
    const { text } = await memory.sessionStart({
      cwd: "/work/shop",
      source: "compact",
      session: "s1",
      all: true,
    });
    expect(text.match(/^- .*/gm)).toEqual([
      // The answer is a decision too, and decisions lead.
      "- Which queue holds the retries? plain walrus tables",
      "- Tidy the billing module",
      '- (asked "Which queue holds the retries?") plain walrus tables',
      "- (correcting you) the ledger is frozen",
    ]);
  });

  test("are still shown by a ref to the tool result that carried them", async () => {
    const memory = await memoryOf(steered());
    const { contentBlocks } = await memory.context("backtrail://s1/turn/0/toolCall/edit/result");
    expect(contentBlocks).toContainEqual(
      expect.objectContaining({ content: "the ledger is frozen", named: true }),
    );
  });
});

describe("a plan", () => {
  test("of a forgotten session is masked where a fork's compaction repeats it", async () => {
    const sent = `PLEASE IMPLEMENT THIS PLAN:\n${PLAN}`;
    const home = temporaryHome(codex("parent").turn(sent));
    const memory = await home.refreshed();
    await memory.forget({ session: "parent" });
    const fork = codex("fork", { at: "2026-03-01T11:00:00Z" }, { forked_from_id: "parent" })
      .event("thread_settings_applied", { thread_id: "fork" })
      .turn("go on")
      .record("compacted", { message: "Summary", replacement_history: [{ content: [{ text: sent }] }] });
    await home.save(fork).refreshed();
    expect(storedText(home)).toContain("replacement_history");
    expect(storedText(home)).not.toContain("heron");
  });

  test("links the session that built it to the one that the client names", async () => {
    const memory = await memoryOfCase("plan-handoff");
    const { nodes, edges } = await memory.tree("22222222");
    expect(nodes).toMatchObject([
      { shortId: "11111111" },
      { shortId: "22222222", title: "Split the pelican importer" },
    ]);
    expect(edges).toMatchObject([{ type: "plan", turn: 0, evidence: "recordedId" }]);
    expect(await hitsOf(memory, "pelican")).toMatchObject([{ kind: "plan" }]);
    expect((await memory.context("11111111")).turns[0].plans).toMatchObject([{ status: "approved" }]);
    expect((await memory.handoff("22222222")).sessions).toMatchObject([
      { prompts: [], plan: { text: expect.stringMatching(/^# Split.*too long\.$/s) } },
    ]);
  });

  test("links by its text where no session is named", async () => {
    const memory = await memoryOf(
      codex("planner").turn("Think it through", `<proposed_plan>\n${PLAN}\n</proposed_plan>`),
      codex("builder", { at: "2026-03-01T11:00:00Z" }).turn(
        `A previous agent produced the plan below.\n\n${PLAN}`,
      ),
    );
    expect((await memory.tree("planner")).edges).toMatchObject([{ to: "builder", evidence: "samePlan" }]);
  });

  test("that was written to a file, proposed, approved and handed over is one hit", async () => {
    const session = claude("s1")
      .prompt("Think it through")
      .tool("Write", { file_path: "/home/dev/.claude/plans/calm-otter.md", content: PLAN }, "File created")
      .tool("ExitPlanMode", { plan: PLAN }, `User has approved your plan.\n\n## Approved Plan:\n${PLAN}`);
    const builder = claude("s2", { at: "2026-03-02" }).turn(`Implement the following plan:\n\n${PLAN}`);
    const memory = await memoryOf(session, builder);
    const hits = await hitsOf(memory, "heron");
    expect(hits).toMatchObject([{ kind: "plan" }]);
    expect((await memory.context(hits[0].ref)).contentBlocks.find(({ plan }) => plan)).toMatchObject({
      status: "approved",
      sections: ["Context"],
    });
  });
});

test("a title comes from the work when the prompts name nothing, also as the session grows", async () => {
  const session = claude("s1").turn("fix tests");
  const home = temporaryHome(session);
  const memory = await home.refreshed();
  expect(await titlesOf(memory)).toEqual(["fix tests"]);
  home.save(session.run("git commit -m x", "[main 1a2b3c4] Round invoice totals once\n 1 file changed"));
  await memory.refresh();
  expect(await titlesOf(memory)).toEqual(["Round invoice totals once"]);
});
