import { createHash } from "node:crypto";
import { symlinkSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { applicationData, editorUserFolders } from "@backtrail/adapters";
import { appendEvent } from "@backtrail/schema/log";
import { archivedText, countsOf } from "@backtrail/testing/archived";
import { temporaryHome } from "@backtrail/testing/home";
import { repository } from "@backtrail/testing/hooks";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const EXCLUDE = { projects: ["payroll"] };
const NOTICE = /^Left out 1 session of an unknown folder.*"exclude.unknown"/;
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** Writes a file that is too old for its client still to name a folder in it. */
function settled(home, path, content) {
  home.write(path, content);
  const time = new Date(Date.now() - 3_600_000);
  utimesSync(home.at(path), time, time);
  return home;
}

/** A chat of an old Gemini CLI, which records only the hash of its folder. */
function gemini(home, folder, more = []) {
  const timestamp = "2026-05-04T09:00:00Z";
  return settled(home, `.gemini/tmp/${sha256(folder)}/chats/session-1.jsonl`, [
    { sessionId: "g1", startTime: timestamp },
    { id: "m1", timestamp, type: "user", content: "Count the walruses" },
    ...more.map((message) => ({ id: "m2", timestamp, type: "gemini", ...message })),
  ]);
}
const nameFolder = (home, folder) => home.write(".gemini/projects.json", { projects: { [folder]: "x" } });

describe("a session of an unknown folder", () => {
  test("is taken while nothing is excluded, or when config.json asks for it", async () => {
    for (const exclude of [{}, { ...EXCLUDE, unknown: false }]) {
      const home = gemini(temporaryHome().configure({ exclude }), "/work/zoo");
      expect(await countsOf(await home.refreshed(), ["walruses"])).toEqual([1]);
    }
  });

  test("is else left out, counted, and told of once and then by doctor", async () => {
    const home = gemini(temporaryHome().configure({ exclude: EXCLUDE }), "/work/payroll");
    const memory = await home.open();
    expect((await memory.refresh()).warnings).toEqual([expect.stringMatching(NOTICE)]);
    expect(await memory.refresh()).toMatchObject({ warnings: [] });
    expect([archivedText(home), await memory.sessions()]).toEqual(["", []]);
    expect((await memory.indexStats()).skipped).toEqual({ "unknown-folder": 1 });
    expect((await memory.doctor()).checks).toContainEqual(
      expect.objectContaining({ status: "warning", message: expect.stringContaining("folder is unknown") }),
    );
  });

  test.each([
    ["/work/zoo", 1, {}],
    ["/work/payroll", 0, { excluded: 1 }],
  ])("is judged within a day when another file names %s", async (folder, count, skipped) => {
    const home = gemini(temporaryHome().configure({ exclude: EXCLUDE }), folder);
    const memory = await home.refreshed();
    nameFolder(home, folder);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 25 * 3_600_000 });
    onTestFinished(() => vi.useRealTimers());
    await appendEvent({ type: "custom_note", summary: "Other work" }, { env: home.env });
    expect((await memory.refresh()).warnings).toEqual([]);
    expect(await countsOf(memory, ["walruses"])).toEqual([count]);
    expect((await memory.indexStats()).skipped).toEqual(skipped);
    expect(archivedText(home).includes("walruses")).toBe(count > 0);
  });

  test("that is archived stays on disk, out of answers and sync, and returns with its notes", async () => {
    const home = gemini(temporaryHome(), "/work/zoo");
    await appendEvent({ type: "custom_note", summary: "tusks", session_id: "g1" }, { env: home.env });
    const memory = await home.refreshed();
    const found = () => countsOf(memory, ["walruses", "tusks"]);
    expect(await found()).toEqual([1, 1]);
    const other = await temporaryHome().open();
    const synced = async () => {
      await memory.sync(home.at("shared"));
      await other.sync(home.at("shared"));
      return countsOf(other, ["walruses", "tusks"]);
    };

    home.configure({ exclude: EXCLUDE });
    expect((await memory.refresh()).warnings).toEqual([expect.stringMatching(NOTICE)]);
    expect([await found(), await synced()]).toEqual([
      [0, 0],
      [0, 0],
    ]);
    expect(archivedText(home)).toContain("walruses");

    nameFolder(home, "/work/zoo");
    await memory.index();
    expect([await found(), await synced()]).toEqual([
      [1, 1],
      [1, 1],
    ]);
  });

  test("that only the archive has is told of, and returns when config.json asks for it", async () => {
    const home = gemini(temporaryHome(), "/work/zoo");
    const memory = await home.refreshed();
    home.remove(".gemini");
    home.configure({ exclude: EXCLUDE });
    expect((await memory.refresh()).warnings).toEqual([expect.stringMatching(NOTICE)]);
    home.configure({ exclude: { ...EXCLUDE, unknown: false } });
    await memory.refresh();
    expect(await countsOf(memory, ["walruses"])).toEqual([1]);
  });

  test("is not imported from an export", async () => {
    const from = gemini(temporaryHome(), "/work/payroll");
    const output = from.at("g1.json");
    await (await from.refreshed()).export("g1", { format: "json", output });
    const home = temporaryHome().configure({ exclude: EXCLUDE });
    expect((await (await home.open()).importSession(output)).sessions).toMatchObject([
      { outcome: "excluded" },
    ]);
    expect(archivedText(home)).toBe("");
  });

  test("is not what an empty or a damaged file is reported as", async () => {
    const home = temporaryHome().configure({ exclude: EXCLUDE });
    settled(home, ".claude/projects/-work-zoo/c1.jsonl", [{ type: "file-history-snapshot", snapshot: {} }]);
    settled(home, ".cline/data/tasks/1/api_conversation_history.json", "[{");
    expect((await (await home.open()).refresh()).warnings).toEqual([expect.stringContaining("is cut short")]);
  });
});

describe("a folder that the client did not record", () => {
  const projectsOf = async (home) =>
    (await (await home.refreshed()).sessions()).map(({ project }) => project);

  test.each([
    ["/work/the zoo", "/work/the zoo/src/a.ts", ["the zoo"]],
    ["C:\\work\\zoo", "C:\\work\\zoo\\a.ts", ["zoo"]],
    ["/work/payroll", "/work/payroll/a.ts", []],
    ["/work/payroll", "/work/zoo/a.ts", []],
  ])("is proved by Gemini's hash of %s, given %s", async (folder, file_path, projects) => {
    const toolCalls = [{ id: "c1", name: "read_file", args: { file_path } }];
    const home = gemini(temporaryHome().configure({ exclude: EXCLUDE }), folder, [{ toolCalls }]);
    expect(await projectsOf(home)).toEqual(projects);
  });

  const WINDOWS = {
    Cursor: (home, paths) =>
      settled(home, ".cursor/projects/home-all-code-workspace/agent-transcripts/s1.jsonl", [
        { role: "user", message: { content: "Count the walruses" } },
        {
          role: "assistant",
          message: { content: paths.map((path) => ({ type: "tool_use", name: "Read", input: { path } })) },
        },
      ]),
    "VS Code": (home, paths) => {
      const [user] = editorUserFolders({ env: {}, home: home.path, platform: process.platform });
      const response = paths.map((path) => ({ kind: "textEditGroup", uri: { scheme: "file", path } }));
      const requests = [{ timestamp: 1, message: { text: "Count the walruses" }, response }];
      const file = join(relative(home.path, user), "globalStorage/emptyWindowChatSessions/s1.json");
      return settled(home, file, { requests });
    },
  };

  describe.each(Object.entries(WINDOWS))("in %s", (_, write) => {
    test.each([
      [["zoo"], ["zoo"]],
      [["payroll"], []],
      [["zoo", "payroll"], []],
      [["elsewhere"], []],
    ])("is told by the checkouts of its files in %j", async (used, projects) => {
      const home = temporaryHome().configure({ exclude: EXCLUDE });
      for (const name of ["zoo", "payroll"]) repository(home, name, `https://github.com/acme/${name}.git`);
      write(
        home,
        used.map((name) => home.at(`${name}/a.ts`)),
      );
      expect(await projectsOf(home)).toEqual(projects);
    });
  });

  test.each([
    ["Cowork", "Claude/local-agent-mode-sessions/a/o/local_1.json", { userSelectedFolders: ["/work/zoo"] }],
    ["VS Code", "all.code-workspace", { folders: [{ path: "zoo" }] }],
  ])("is not guessed while the list of folders of %s is missing", async (client, name, list) => {
    const home = temporaryHome().configure({ exclude: EXCLUDE });
    const data = relative(
      home.path,
      applicationData({ env: {}, home: home.path, platform: process.platform }),
    );
    const text = "Count the walruses";
    if (client === "Cowork") {
      const prompt = {
        type: "user",
        uuid: "u1",
        cwd: "/sessions/calm",
        message: { role: "user", content: text },
      };
      settled(home, join(data, name.replace(".json", "/.claude/projects/-sessions-calm/c1.jsonl")), [prompt]);
    } else {
      const window = join(data, "Code/User/workspaceStorage/w");
      home.write(join(window, "workspace.json"), {
        workspace: String(pathToFileURL(home.at(join(data, name)))),
      });
      settled(home, join(window, "chatSessions/s1.json"), {
        requests: [{ timestamp: 1, message: { text } }],
      });
    }
    const memory = await home.open();
    expect((await memory.refresh()).warnings).toEqual([expect.stringMatching(NOTICE)]);
    expect(archivedText(home)).toBe("");
    home.write(join(data, name), list);
    await memory.index();
    expect(await memory.sessions()).toMatchObject([{ project: "zoo" }]);
  });

  test("is a worktree itself, under the name by which the chat reached it", async () => {
    const home = temporaryHome();
    const git = repository(home, "zoo", "https://github.com/acme/zoo.git");
    git(["commit", "--allow-empty", "-m", "Start"]);
    git(["worktree", "add", home.at("trees/pool")]);
    symlinkSync(home.at("trees"), home.at("link"), "junction");
    WINDOWS.Cursor(home, [home.at("link/pool/src/a.ts")]);
    expect(await (await home.refreshed()).sessions()).toMatchObject([
      { project: "zoo", cwd: home.at("link/pool") },
    ]);
  });
});
