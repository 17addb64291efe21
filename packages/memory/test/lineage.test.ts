import { readFileSync } from "node:fs";
import { join } from "node:path";
import { RECORDED } from "@backtrail/testing/corpus-sessions";
import { CORPORA, filesIn, fixtures, Home, memoryOf, temporaryHome } from "@backtrail/testing/home";
import { claude, codex, copilot } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { treeText } from "../src/features/lineage/text.js";
import type { Memory } from "../src/index.js";
import { diffResultSchema, handoffResultSchema, treeResultSchema } from "../src/schemas.js";

const home = new Home().copyCorpus(...Object.keys(CORPORA));
let recorded: Memory;
beforeAll(async () => {
  recorded = await home.refreshed();
});
afterAll(() => home.dispose());

const forks = RECORDED.filter((session) => session.fork ?? session.forkParent);
const edgesOf = async (memory, id) =>
  (await memory.tree(id)).edges.map(({ from, to, turn, evidence }) => [from, to, turn, evidence]);

describe("the recorded sessions", () => {
  test.each(forks)("$name hangs from its parent, after the last prompt that it inherited", async (fork) => {
    const tree = treeResultSchema.parse(await recorded.tree(fork.id));
    const { from, turn, evidence } = tree.edges.find(({ to }) => to === fork.id);
    expect([from, evidence]).toEqual([fork.fork?.parent ?? fork.forkParent, "recordedId"]);
    const prompts = (await recorded.context(from)).turns.slice(0, turn + 1).map((each) => each.userMessage);
    expect(prompts.findLast((text) => !text.startsWith("/"))).toBe(
      (fork.fork ?? fork).inheritedPrompts.at(-1),
    );
  });

  test("each has its own rewinds, compactions and sub-agents, and no other fork", async () => {
    expect(forks).toHaveLength(11);
    for (const want of RECORDED) {
      const { nodes, edges } = await recorded.tree(want.id);
      const own = (kind) => nodes.filter((node) => node.kind === kind && node.sessionId === want.id);
      expect(
        edges.some(({ to }) => to === want.id),
        want.name,
      ).toBe(forks.includes(want));
      expect(
        own("rewind").map(({ title }) => title),
        want.name,
      ).toEqual(want.rewind?.abandonedPrompts ?? want.revertedPrompts ?? []);
      expect(own("compaction"), want.name).toHaveLength(want.compactions?.length ?? want.compactions ?? 0);
      expect(own("subagent"), want.name).toHaveLength(want.subagents?.length ?? 0);
    }
  });

  const files = Object.entries(CORPORA).flatMap(([corpus, folder]) =>
    filesIn(join(fixtures, corpus, "home"))
      .filter((path) =>
        forks.some((fork) =>
          [fork.id, fork.fork?.parent ?? fork.forkParent, "session_index"].some((id) => path.includes(id)),
        ),
      )
      .map((path) => ({
        path: join(folder, path),
        bytes: readFileSync(join(fixtures, corpus, "home", path)),
      })),
  );
  test.each([
    { order: "by name", files },
    { order: "in reverse", files: files.toReversed() },
    { order: "by size", files: files.toSorted((a, b) => a.bytes.length - b.bytes.length) },
  ])(
    "the trees are the same when files arrive one by one, $order",
    async ({ files }) => {
      const arriving = temporaryHome();
      const memory = await arriving.open();
      for (const { path, bytes } of files) {
        arriving.write(path, bytes);
        await memory.refresh();
      }
      for (const { id } of forks) expect(await edgesOf(memory, id)).toEqual(await edgesOf(recorded, id));
    },
    60_000,
  );

  test("a nested sub-agent hangs from the one that called it", async () => {
    const edges = await edgesOf(recorded, "bc8993a5");
    expect(edges.map(([from, to, turn]) => [from.slice(-6), to.slice(-6), turn])).toEqual([
      ["ea018a", "7ff1be", 0],
      ["7ff1be", "4058db", 0],
      ["ea018a", "986487", 1],
    ]);
  });
});

describe("tree", () => {
  test("tells a named parent from shared messages, and takes no phrase for a fork", async () => {
    const root = claude("root").turn("Plan the cart");
    const named = root.fork("named").turn("One way");
    const unnamed = root
      .turn("Second")
      .fork("unnamed", { isMarked: false, at: "2026-03-02" })
      .turn("Another");
    const talker = claude("talker").turn("Go on", "Resuming from session root, picking up where it ended.");
    const memory = await memoryOf(root, named, unnamed, talker);
    expect(await edgesOf(memory, "named")).toEqual([
      ["root", "named", 0, "recordedId"],
      ["root", "unnamed", 1, "sharedMessages"],
    ]);
    expect(await edgesOf(memory, "talker")).toEqual([]);
  });

  test("shows a missing parent as a stub, joined to the origin by the messages that it passed on", async () => {
    const root = claude("root").turn("Plan the cart");
    const lost = root.fork("lost").turn("In between");
    const [left, right] = ["left", "right"].map((id) => lost.fork(id).turn(`Go ${id}`));
    for (const record of [...left.records, ...right.records])
      if (record.forkedFrom) record.forkedFrom.sessionId = "lost";
    const home = temporaryHome(left, right);
    const memory = await home.refreshed();
    const kinds = async () => (await memory.tree("right")).nodes.map(({ id, kind }) => `${id} ${kind}`);
    expect(await kinds()).toEqual(["lost missing", "left session", "right session"]);

    home.save(root);
    await memory.refresh();
    expect(await kinds()).toEqual(["root session", "lost missing", "left session", "right session"]);
    expect((await edgesOf(memory, "root"))[0]).toEqual(["root", "lost", 0, "sharedMessages"]);
  });

  test("cuts a circle of parents in the same place from either side", async () => {
    const a = codex("aaa", {}, { forked_from_id: "bbb" }).turn("One");
    const b = codex("bbb", { at: "2026-03-02" }, { forked_from_id: "aaa" }).turn("Two");
    const memory = await memoryOf(a, b);
    expect(await edgesOf(memory, "aaa")).toHaveLength(1);
    expect(await edgesOf(memory, "aaa")).toEqual(await edgesOf(memory, "bbb"));
    expect((await memory.sessions()).filter((each) => each.parentSessionId === null)).toHaveLength(1);
  });

  test("sees a rewind that only shortened the file", async () => {
    const session = copilot("one").turn("Plan it");
    const kept = session.records.length;
    const home = temporaryHome(session.turn("Use XML"));
    const memory = await home.refreshed();
    session.records.length = kept;
    home.save(session.turn("Use CSV instead"));
    await memory.refresh();
    expect(await edgesOf(memory, "one")).toEqual([["one", "one/rewind/1", 0, "rewrittenFile"]]);
  });

  test("is the calling session's by default", async () => {
    const home = temporaryHome(claude("mine").turn("Hello"));
    const called = await home.refreshed({ env: { CLAUDE_CODE_SESSION_ID: "mine" } });
    expect(treeText(await called.tree())).toMatch(/^mine Hello .* <- this one$/m);
    await expect((await home.open()).tree()).rejects.toMatchObject({ code: "invalid_argument" });
  });

  test("colours sessions by state", async () => {
    const root = claude("root").turn("Plan the cart");
    const memory = await memoryOf(root, root.fork("busy").prompt("Go"), root.fork("old").turn("Old"));
    await memory.archive("old");
    const { nodes, content } = await memory.tree("root", { format: "dot" });
    expect(nodes.map(({ state }) => state)).toEqual(["completed", "active", "archived"]);
    expect(new Set(content.match(/fillcolor="#\w+"/g)).size).toBe(3);
  });

  test("keeps a title inside its label in every drawing", async () => {
    const title = '\\"];x->y;z["<b>&lt;%%`#a;\\N';
    const home = temporaryHome(claude("root").turn("Hello").title(title));
    const memory = await home.refreshed();
    const svg = (await memory.tree("root", { format: "svg" })).content;
    expect(svg.match(/class="(?:node|edge)"/g)).toHaveLength(1);
    expect(svg).toContain("root \\&quot;];x&#45;&gt;y;z[&quot;&lt;b&gt;&amp;lt;%%`#a;\\N</text>");

    const [, label] = /^ {2}n0\["(.*?)<br>.*"\]$/m.exec(
      (await memory.tree("root", { format: "mermaid" })).content,
    );
    expect(label).toMatch(/^(?:[\w -]|#\d+;)+$/);
    expect(label.replace(/#(\d+);/g, (_, code) => String.fromCharCode(code))).toBe(`root ${title}`);
  });

  test("draws a PNG in which the text shows", async () => {
    const home = temporaryHome(claude("aaaa").turn("1111"), claude("bbbb").turn("8888"));
    const memory = await home.refreshed();
    const draw = async (id) => readFileSync((await memory.tree(id, { output: home.at(`${id}.png`) })).output);
    const [a, b] = [await draw("aaaa"), await draw("bbbb")];
    expect(a.toString("latin1", 1, 4)).toBe("PNG");
    // The two have one size, and would be one picture without a font.
    expect(a.subarray(16, 24)).toEqual(b.subarray(16, 24));
    expect(a.equals(b)).toBe(false);
  });
});

function branches() {
  const edit = (session, file) => session.tool("Edit", { file_path: `/work/shop/${file}` }, "Updated");
  const root = edit(claude("root").prompt("Plan the cart"), "cart.js").reply("Planned.");
  const fork = edit(root.fork("fork").prompt("Use decimals"), "money.js")
    .run("npm test", "1 failed", 1)
    .tool(
      "TodoWrite",
      {
        todos: [
          { content: "Add tax", status: "pending" },
          { content: "Round", status: "completed" },
        ],
      },
      "Saved",
    )
    .reply("Still red.");
  root.prompt("Use cents").run("npm test", "2 failed", 1).run("npx vitest run", "3 passed");
  root.run("git commit -m Cents", "[main abc1234] Count in cents");
  const helper = edit(root.agent("helper").prompt("Document it"), "README.md").reply("Written.");
  root
    .tool("Agent", { prompt: "Document it" }, "Written.", { toolUseResult: { agentId: "helper" } })
    .reply("Green.");
  return [root, fork, helper];
}

describe("diff", () => {
  const texts = ({ prompts }) => prompts.map(({ text }) => text);

  test("gives the shared start once, then what each branch and its sub-agents did", async () => {
    const { shared, a, b } = diffResultSchema.parse(
      await (await memoryOf(...branches())).diff("root", "fork"),
    );
    expect([shared, a, b].map(texts)).toEqual([["Plan the cart"], ["Use cents"], ["Use decimals"]]);
    expect([shared, a, b].map(({ files }) => files)).toEqual([["cart.js"], ["README.md"], ["money.js"]]);
    expect([a.commits, b.commits]).toEqual([
      [{ sha: "abc1234", subject: "Count in cents", branch: "main" }],
      [],
    ]);
    expect([a.lastTest, b.lastTest]).toMatchObject([
      { command: "npx vitest run", outcome: "passed" },
      { command: "npm test", outcome: "failed" },
    ]);
  });

  test("takes a slow test run's result from the call that waited for it", async () => {
    const session = claude("slow")
      .prompt("Run the tests")
      .tool(
        "Bash",
        { command: "npm test", run_in_background: true },
        "Command running in background with ID: b7f3a21",
      )
      .tool("TaskOutput", { task_id: "b7f3a21" }, "<exit_code>1</exit_code>\nTests: 2 failed, 2 total");
    const { a } = await (await memoryOf(session, claude("other").prompt("Hello"))).diff("slow", "other");
    expect(a.lastTest).toMatchObject({
      command: "npm test",
      outcome: "failed",
      output: expect.stringContaining("2 failed"),
    });
  });

  test.each(forks)("parts $name from its parent where it went its own way", async (fork) => {
    const { shared, b } = await recorded.diff(fork.fork?.parent ?? fork.forkParent, fork.id);
    expect(texts(b).filter((text) => !text.startsWith("/"))).toEqual(fork.prompts);
    expect(texts(shared)).toContain((fork.fork ?? fork).inheritedPrompts.at(-1));
  });

  test("finds nothing shared in sessions that only start with the same words", async () => {
    const memory = await memoryOf(codex("one").turn("Fix it"), codex("two").turn("Fix it"));
    expect(await memory.diff("one", "two")).toMatchObject({
      shared: null,
      b: { prompts: [{ text: "Fix it" }] },
    });
    await expect(memory.diff("one", "one")).rejects.toThrow(/Both name/);
  });
});

describe("handoff", () => {
  test("briefs on several sessions, with what they share once", async () => {
    const home = temporaryHome(...branches());
    const brief = await (await home.refreshed()).handoff(["root", "fork"], { output: home.at("brief.md") });
    const { text, sessions } = handoffResultSchema.parse(brief);
    expect(sessions.map(({ continues, openTasks }) => [continues, openTasks])).toEqual([
      [null, []],
      ["root", ["Add tax"]],
    ]);
    for (const fact of ["`cart.js`", "abc1234", "Last test run: failed", "Still red.", "- Add tax"])
      expect(text.split(fact), fact).toHaveLength(2);
    expect(readFileSync(home.at("brief.md"), "utf8")).toBe(`${text}\n`);
  });

  test("stays short for a long session, and keeps its summary and its end", async () => {
    const session = claude("long").turn("The goal").compact("What happened so far");
    for (let turn = 1; turn <= 200; turn++) session.turn(`Request ${turn} ${"word ".repeat(400)}`);
    const { text } = await (await memoryOf(session)).handoff("long");
    expect(text.length).toBeLessThan(8000);
    expect(text).toMatch(/The goal.*What happened so far.*180 earlier ones left out.*Request 200/s);
  });

  test("follows tasks that are created and completed one by one", async () => {
    const session = claude("tasks").prompt("Go");
    for (const [id, subject] of [
      [1, "First"],
      [2, "Second"],
    ])
      session.tool("TaskCreate", { subject }, `Task #${id} created`);
    session.tool("TaskUpdate", { taskId: "1", status: "completed" }, "Updated");
    expect((await (await memoryOf(session)).handoff("tasks")).sessions[0].openTasks).toEqual(["Second"]);
  });
});
