import { join } from "node:path";
import { builtInAdapters } from "@backtrail/adapters";
import { archivedText } from "@backtrail/testing/archived";
import { temporaryHome } from "@backtrail/testing/home";
import { expect, test } from "vitest";

const ID = "11111111-0000-4000-8000-000000000001";
const VM = "/sessions/calm-blue-otter";
const RECORDS = [
  [
    "user",
    `<uploaded_files>\n<file><file_path>${VM}/mnt/uploads/heron.pdf</file_path></file>\n</uploaded_files>\n\nsum up the pelican invoices`,
  ],
  [
    "assistant",
    [
      {
        type: "tool_use",
        id: "t1",
        name: "Write",
        input: { file_path: `${VM}/mnt/books/sums.csv`, content: "total,12" },
      },
    ],
  ],
  ["user", [{ type: "tool_result", tool_use_id: "t1", content: "Written" }]],
  [
    "assistant",
    [{ type: "tool_use", id: "t2", name: "mcp__workspace__bash", input: { command: "wc -l sums.csv" } }],
  ],
  ["user", [{ type: "tool_result", tool_use_id: "t2", content: "1" }]],
].map(([type, content], at) => ({
  type,
  uuid: `u${at}`,
  parentUuid: at ? `u${at - 1}` : null,
  sessionId: ID,
  cwd: VM,
  timestamp: `2026-06-01T10:00:0${at}.000Z`,
  message: { role: type, content },
}));

function homeWithTask() {
  const home = temporaryHome();
  const folder = join(builtInAdapters.find(({ id }) => id === "cowork").root({}, ""), "a/o/local_1");
  const describeTask = (fields = {}) =>
    home.write(`${folder}.json`, {
      cliSessionId: ID,
      title: "Invoices",
      userSelectedFolders: [home.at("books")],
      emailAddress: "albatross@example.com",
      ...fields,
    });
  home.write(
    `${folder}/.claude/projects/-sessions-calm-blue-otter/${ID}.jsonl`,
    RECORDS.map((each) => `${JSON.stringify(each)}\n`).join(""),
  );
  describeTask();
  return { home, folder, describeTask };
}

test("a task has its title and the user's folder, also once the app has deleted it", async () => {
  const { home, folder, describeTask } = homeWithTask();
  const memory = await home.refreshed();
  const found = async () => (await memory.search("pelican", { file: home.at("books/sums.csv") })).results;
  expect(await found()).toMatchObject([{ provider: "cowork", title: "Invoices", project: "books" }]);
  expect(archivedText(home)).toContain("pelican");
  expect(archivedText(home)).not.toContain("albatross");
  describeTask({ title: "June's invoices" });
  await memory.refresh();
  home.remove(folder, `${folder}.json`);
  await memory.indexRebuild();
  expect(await found()).toMatchObject([{ title: "June's invoices", project: "books" }]);
});

test("the prompt is what was typed, and the app's shell is a shell", async () => {
  const memory = await homeWithTask().home.refreshed();
  expect((await memory.search("heron")).results).toEqual([]);
  expect(JSON.stringify(await memory.context(ID, { turn: 0 }))).toContain(
    '{"type":"command","command":"wc -l sums.csv"',
  );
});

test("an excluded folder's task is not archived, not even while its file is half written", async () => {
  const { home, folder, describeTask } = homeWithTask();
  home.configure({ exclude: { directories: [home.at("books")] } }).write(`${folder}.json`, '{"title":');
  const memory = await home.open();
  expect((await memory.refresh()).warnings.join()).toContain(
    "names the task's project, is not a JSON object",
  );
  describeTask();
  await memory.refresh();
  expect(archivedText(home)).toBe("");
});

test("a task is left out with any of its folders, also once the app has deleted it", async () => {
  const { home, folder, describeTask } = homeWithTask();
  describeTask({ userSelectedFolders: [home.at("books"), home.at("payroll")] });
  const sessionsWith = async (exclude) => (await home.configure({ exclude }).refreshed()).sessions();
  expect(await sessionsWith({ directories: [home.at("payroll")] })).toEqual([]);
  expect(archivedText(home)).toBe("");
  expect(await sessionsWith({})).toMatchObject([{ project: "books" }]);
  home.remove(folder, `${folder}.json`);
  expect(await sessionsWith({ projects: ["payroll"] })).toEqual([]);
});

test("a task is read once its damaged file is whole again", async () => {
  const { home, folder, describeTask } = homeWithTask();
  const memory = await home.write(`${folder}.json`, "").refreshed();
  describeTask();
  await memory.refresh();
  expect((await memory.search("pelican")).results).toMatchObject([{ project: "books" }]);
});

test("resume and restore say where the task goes on", async () => {
  const memory = await homeWithTask().home.refreshed();
  await expect(memory.resume(ID)).rejects.toThrow("cannot be resumed. A task runs inside Claude Desktop");
  await expect(memory.restore(ID)).rejects.toThrow("cannot be restored");
});

test("forget looks for what is left in the transcripts, and not in the task's outputs", async () => {
  const { home, folder } = homeWithTask();
  const memory = await home.write(`${folder}/outputs/report.md`, "pelican").refreshed();
  const { clientFiles } = await memory.forget({ text: "pelican", yes: true });
  expect(clientFiles).toEqual([expect.stringContaining(`${ID}.jsonl`)]);
});
