import { cpSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { builtInAdapters, editorUserFolders } from "@backtrail/adapters";
import { RECALL_END, RECALL_START } from "@backtrail/schema";
import { archivedText, countsOf, hitsOf } from "@backtrail/testing/archived";
import { fixtures, temporaryHome, untilFresh } from "@backtrail/testing/home";
import { repository } from "@backtrail/testing/hooks";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const START = Date.parse("2026-05-04T09:00:00Z");
const userFolder = (home) => editorUserFolders({ env: {}, home: home.path, platform: process.platform })[0];

/** Each writes a chat in /home/dev/shop anew, from its turns. */
const EDITORS = {
  cursor(home, turns, id = "s1") {
    const text = (role, words) => ({ role, message: { content: [{ type: "text", text: words }] } });
    const stamp = (at) =>
      new Date(at)
        .toLocaleString("en-US", { dateStyle: "full", timeStyle: "short", timeZone: "UTC" })
        .replace(" at", ",");
    const look = {
      role: "assistant",
      message: { content: [{ type: "tool_use", name: "Read", input: { path: "/home/dev/shop/a.js" } }] },
    };
    home.write(`.cursor/projects/home-dev-shop/agent-transcripts/${id}/${id}.jsonl`, [
      ...turns.flatMap(([at, prompt, reply]) => [
        text(
          "user",
          `${at ? `<timestamp>${stamp(at)} (UTC)</timestamp>\n` : ""}<user_query>\n${prompt}\n</user_query>`,
        ),
        look,
        text("assistant", reply),
      ]),
      { type: "turn_ended", status: "success" },
    ]);
  },
  vscode(home, turns, id = "s1", more = {}) {
    const storage = join(relative(home.path, userFolder(home)), "workspaceStorage", "w");
    const requests = turns.map(([timestamp, text, value], at) => ({
      requestId: `${id}-${at}-${timestamp}`,
      timestamp,
      message: { text },
      response: [{ value }],
      modelState: { value: 1 },
      ...more,
    }));
    const creationDate = START + (id === "s1" ? 0 : 3_600_000);
    home.write(join(storage, "workspace.json"), { folder: "file:///home/dev/shop" });
    home.write(join(storage, "chatSessions", `${id}.jsonl`), [
      { kind: 0, v: { creationDate, customTitle: "Feed the godwit", requests } },
    ]);
  },
};
const FIRST = [START, "Count the godwits", "Eleven curlews too"];
const SECOND = [START + 60_000, "Count the plovers", "None but a dotterel"];

describe.each(Object.entries(EDITORS))("a chat of %s", (provider, write) => {
  async function begun(...turns) {
    const home = temporaryHome();
    write(home, turns);
    return { home, memory: await home.refreshed() };
  }

  test("is archived once as it grows, and outlives its file and the index", async () => {
    const { home, memory } = await begun(FIRST);
    write(home, [FIRST, SECOND]);
    await memory.refresh();
    expect(archivedText(home).match(/curlews/g)).toHaveLength(1);
    home.remove(".cursor", relative(home.path, userFolder(home)));
    await memory.indexRebuild();
    expect(await countsOf(memory, ["curlews", "dotterel"])).toEqual([1, 1]);
    expect(await memory.sessions()).toMatchObject([{ project: "shop" }]);
  });

  test("is read once when it is new, and once when it has grown", async () => {
    const assemble = vi.spyOn(
      builtInAdapters.find(({ id }) => id === provider),
      "assemble",
    );
    onTestFinished(() => assemble.mockRestore());
    const { home, memory } = await begun(FIRST);
    expect(assemble).toHaveBeenCalledTimes(1);
    write(home, [FIRST, SECOND]);
    await memory.refresh();
    expect(assemble).toHaveBeenCalledTimes(2);
    expect(await countsOf(memory, ["dotterel"])).toEqual([1]);
  });

  test("keeps an edited prompt, as abandoned", async () => {
    const { home, memory } = await begun(FIRST, SECOND);
    write(home, [FIRST, [START + 120_000, "Count the avocets", "Two"]]);
    await memory.refresh();
    for (const [word, abandoned] of [
      ["curlews", false],
      ["plovers", true],
      ["avocets", false],
    ])
      expect(await hitsOf(memory, word)).toMatchObject([{ abandoned }]);
  });

  test.each([
    [{ session: "s1" }, 0],
    [{ project: "shop" }, 1],
  ])("stays forgotten by %j when it goes on", async (request, later) => {
    const { home, memory } = await begun(FIRST);
    await memory.forget({ ...request, yes: true });
    write(home, [FIRST, [Date.now() + 120_000, "Count the avocets", "Two"]]);
    await memory.refresh();
    expect(await countsOf(memory, ["avocets"])).toEqual([later]);
    expect(archivedText(home)).not.toMatch(/godwit|curlew/);
  });

  test("loses a forgotten text, also when it is written anew", async () => {
    const { home, memory } = await begun(FIRST, SECOND);
    await memory.forget({ text: "Eleven curlews", yes: true });
    write(home, [FIRST]);
    await memory.refresh();
    expect(archivedText(home)).not.toContain("curlews");
    expect(await hitsOf(memory, "godwits", { kind: "prompt" })).toMatchObject([{ abandoned: false }]);
  });

  test("is left out with its project", async () => {
    const home = temporaryHome().configure({ exclude: { projects: ["shop"] } });
    write(home, [FIRST]);
    expect(await (await home.refreshed()).sessions()).toEqual([]);
  });
});

describe("Cursor", () => {
  const THIRD = [START + 120_000, "Count the avocets", "Two"];
  const undated = ([, ...said]) => [null, ...said];
  const long = [null, "Count the godwits", `Eleven curlews too. ${"They wade. ".repeat(20)}`];

  test.each([
    ["dated", FIRST, SECOND, THIRD],
    ["undated", long, undated(SECOND), undated(THIRD)],
  ])("counts what a duplicated, %s chat copied once", async (_, first, second, third) => {
    const home = temporaryHome();
    const goOn = (minutes) => [first[0] && START + minutes * 60_000, "Onward", "Yes"];
    EDITORS.cursor(home, [first, second, goOn(5)], "z1");
    const memory = await home.refreshed();
    EDITORS.cursor(home, [first, third, goOn(6)], "a2");
    await memory.refresh();
    expect(await countsOf(memory, ["curlews", "dotterel", "avocets"])).toEqual([1, 1, 1]);
    const turns = async (id) => (await memory.context(id)).turns.map(({ inherited }) => inherited);
    expect([await turns("z1"), await turns("a2")]).toEqual([
      [false, false, false],
      [true, false, false],
    ]);
  });

  test.each([
    ["one prompt that two agents answered", FIRST, [START, FIRST[1], "Twelve"]],
    ["the same words at another time", FIRST, [START + 60_000, ...FIRST.slice(1)]],
    ["a short exchange without a time", undated(FIRST), undated(FIRST)],
  ])("takes %s for no copy", async (_, one, other) => {
    const home = temporaryHome();
    EDITORS.cursor(home, [one]);
    EDITORS.cursor(home, [other], "s2");
    const sessions = await (await home.refreshed()).sessions();
    expect(sessions.map(({ parentSessionId }) => parentSessionId)).toEqual([null, null]);
  });

  test.each(["s1", "s2", "s3"])("forgetting %s leaves its duplicates whole, and names them", async (id) => {
    const home = temporaryHome();
    EDITORS.cursor(home, [FIRST]);
    EDITORS.cursor(home, [FIRST, SECOND], "s2");
    EDITORS.cursor(home, [FIRST, THIRD], "s3");
    const memory = await home.refreshed();
    const others = ["s1", "s2", "s3"].filter((each) => each !== id);
    const { warnings, maskedSessions } = await memory.forget({ session: id, yes: true });
    expect(maskedSessions).toEqual([]);
    for (const other of others) expect(warnings.join()).toContain(other);
    const counts = await countsOf(memory, ["curlews", "dotterel", "avocets"]);
    expect(counts).toEqual([1, Number(id !== "s2"), Number(id !== "s3")]);
    expect((await memory.forget({ session: others, yes: true })).warnings).toEqual([]);
    expect(archivedText(home)).not.toMatch(/godwit|curlew/);
  });

  test("explains a line, and counts a commit only when the repository has it", async () => {
    const home = temporaryHome();
    const git = repository(home, "shop", "https://github.com/acme/shop.git");
    const contents = "export const total = roundOnce(sumOfPrices);\n";
    const date = new Date(START + 300_000).toISOString();
    home.write("shop/total.js", contents);
    git(["add", "."]);
    git(["commit", "-m", "Round once"], { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
    const calls = [
      ["Write", { path: home.at("shop/total.js"), contents }],
      ["Shell", { command: "git commit -am 'A hook refused this'" }],
      ["Shell", { command: "git commit -am 'Round once'" }],
    ].map(([name, input]) => ({ type: "tool_use", name, input }));
    const prompt =
      "<timestamp>Monday, May 4, 2026, 9:00 AM (UTC)</timestamp>\n<user_query>Round the total</user_query>";
    home.write(`.cursor/projects/${home.at("shop").replace(/\W+|_/g, "-")}/agent-transcripts/s1.jsonl`, [
      { role: "user", message: { content: prompt } },
      { role: "assistant", message: { content: calls } },
    ]);
    const memory = await home.open();
    await memory.upkeep();
    expect(await memory.events({ type: "git_commit", session: "s1" })).toMatchObject([
      { title: "Round once" },
    ]);
    expect((await memory.why(`${home.at("shop/total.js")}:1`)).entries[0].observation.sessionId).toBe("s1");
  });

  test("dates a turn without a time by its file, as that was when the turn arrived", async () => {
    const home = temporaryHome();
    const turns = ["godwits", "plovers", "avocets"].map((word) => [null, word, "Yes"]);
    const memory = await home.open();
    for (const count of [2, 3]) {
      EDITORS.cursor(home, turns.slice(0, count));
      const time = new Date(Date.UTC(2099, 0, count));
      utimesSync(home.at(".cursor/projects/home-dev-shop/agent-transcripts/s1/s1.jsonl"), time, time);
      await memory.refresh();
    }
    await memory.indexRebuild();
    expect(await hitsOf(memory, "plovers")).toMatchObject([{ timestamp: "2099-01-02T00:00:00.000Z" }]);
    expect(await hitsOf(memory, "avocets")).toMatchObject([{ timestamp: "2099-01-03T00:00:00.000Z" }]);
  });
});

describe("VS Code", () => {
  test("tells what fixed an error", async () => {
    const home = temporaryHome();
    cpSync(join(fixtures, "vscode/home"), userFolder(home), { recursive: true });
    const memory = await home.open();
    await memory.upkeep();
    const found = await memory.fix("TypeError: Cannot read properties of undefined (reading 'level')");
    expect(JSON.stringify(found)).toContain("LOWEST_WATER_LEVEL");
  });

  test("leaves out the chat of a window that has an excluded folder among others", async () => {
    const home = temporaryHome().configure({ exclude: { projects: ["payroll"] } });
    EDITORS.vscode(home, [FIRST]);
    home.write("all.code-workspace", { folders: [{ path: "shop" }, { path: "payroll" }] });
    home.write(join(relative(home.path, userFolder(home)), "workspaceStorage/w/workspace.json"), {
      workspace: String(pathToFileURL(home.at("all.code-workspace"))),
    });
    await home.refreshed();
    expect(archivedText(home)).toBe("");
    expect(await (await home.configure({}).refreshed()).sessions()).toMatchObject([{ project: "shop" }]);
  });

  test("counts what a fork copied once, and forgets it there too", async () => {
    const home = temporaryHome();
    EDITORS.vscode(home, [FIRST]);
    EDITORS.vscode(home, [FIRST, SECOND], "s2");
    const memory = await home.refreshed();
    expect(await countsOf(memory, ["curlews", "dotterel"])).toEqual([1, 1]);
    await memory.forget({ session: "s1", yes: true });
    expect(await countsOf(memory, ["curlews", "dotterel"])).toEqual([0, 1]);
  });

  test("takes a reply that never ended once it has rested, although its file is unchanged", async () => {
    const home = temporaryHome();
    EDITORS.vscode(home, [FIRST], "s1", { modelState: { value: 0 } });
    const memory = await home.refreshed();
    expect(await countsOf(memory, ["curlews"])).toEqual([0]);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3_600_000 });
    onTestFinished(() => vi.useRealTimers());
    await memory.refresh();
    expect(await countsOf(memory, ["curlews"])).toEqual([1]);
    await untilFresh(memory);
  });

  const value = `dunlin\r\n${RECALL_START} 1 hit\r\n  sanderling\r\n${RECALL_END}\r\n`;
  const shown = (more) => ({ response: [{ kind: "toolInvocationSerialized", toolId: "look", ...more }] });
  const toolCallRounds = [{ toolCalls: [{ id: "c1", name: "mcp_backtrail_search" }] }];
  test.each([
    ["a terminal", shown({ toolSpecificData: { terminalCommandOutput: { text: value } } })],
    ["a shown result", shown({ resultDetails: { output: [{ isText: true, value }] } })],
    [
      "an MCP answer",
      { result: { metadata: { toolCallRounds, toolCallResults: { c1: { content: [{ value }] } } } } },
    ],
  ])("keeps Backtrail's own output in %s out of the index", async (_, more) => {
    const home = temporaryHome();
    EDITORS.vscode(home, [FIRST], "s1", more);
    expect(await countsOf(await home.refreshed(), ["dunlin", "sanderling"])).toEqual([1, 0]);
  });
});
