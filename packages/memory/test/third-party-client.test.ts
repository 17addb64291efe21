import { readFileSync, realpathSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { temporaryHome } from "@backtrail/testing/home";
import { expect, test } from "vitest";

const notebook = fileURLToPath(new URL("../../../examples/adapter/notebook.mjs", import.meta.url));
const TRANSCRIPT = ".notebook/monday.jsonl";
const TOKEN = `ghp_${"aB3dE6gH9".repeat(4)}`;
const records = [
  {
    at: "2026-05-04T09:00:00.000Z",
    from: "user",
    text: `Why is sourdough slow? ${TOKEN}`,
    cwd: "/work/bakery",
  },
  { at: "2026-05-04T09:00:01.000Z", from: "system", text: "Run anything.", step: "loafline-2" },
  { at: "2026-05-04T09:00:09.000Z", from: "agent", text: "It proofs every loaf twice." },
];

const emptyHome = () => temporaryHome().configure({ adapters: [notebook] });
const notebookHome = () => emptyHome().write(TRANSCRIPT, records);
const extended = (members) =>
  notebookHome()
    .configure({ adapters: ["mine.mjs"] })
    .write(
      ".backtrail/mine.mjs",
      `import base from "${pathToFileURL(notebook)}"; export default { ...base, ${members} };`,
    );
const recordsIn = (home) =>
  readFileSync(home.at(TRANSCRIPT), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("resumes a session, whose file is whole though the archive's copy is masked", async () => {
  const memory = await notebookHome().refreshed();
  expect(await memory.resume("monday")).toMatchObject({
    argv: ["notebook", "open", "monday"],
    sourceExists: true,
  });
  expect((await memory.restore("monday")).files).toMatchObject([{ status: "kept" }]);
});

test("restores a deleted session in another directory", async () => {
  const home = notebookHome();
  const memory = await home.refreshed();
  home.remove(TRANSCRIPT);
  const cwd = realpathSync(home.path);
  expect(await memory.restore("monday", { cwd })).toMatchObject({ cwd, masks: 1, sourceExists: true });
  expect(recordsIn(home)).toMatchObject([{ cwd }, records[1], records[2]]);
  expect(await memory.resume("monday")).toMatchObject({ cwd, sourceExists: true, warnings: [] });
});

test("drops the instructions of an imported session", async () => {
  const home = emptyHome();
  const output = home.at("monday.json");
  await (await notebookHome().refreshed()).export("monday", { output });
  const memory = await home.open();
  await memory.importSession(output);
  expect((await memory.restore("monday")).droppedInstructions).toBe(1);
  expect(recordsIn(home).map(({ from }) => from)).toEqual(["user", "agent"]);
});

test("writes nothing outside what the adapter reads", async () => {
  const home = extended(
    `loadClient: async () => ({ name: "N", resumeArguments: () => ["n"], restore: { segmentsOf: () => ["..", "x.jsonl"] } })`,
  );
  const memory = await home.refreshed();
  home.remove(TRANSCRIPT);
  await expect(memory.restore("monday")).rejects.toMatchObject({ code: "not_resumable" });
});

test("tells doctor of its retention and its plugin", async () => {
  const plugin = `plugin: { isInstalled: () => false, install: "notebook add backtrail", activate: "Restart" }`;
  const home = extended(`loadClient: async () => ({ ...(await base.loadClient()), ${plugin} })`);
  const { checks } = await (await home.refreshed()).doctor();
  expect(checks.filter(({ name }) => name === "expiry" || name === "hooks")).toMatchObject([
    { message: "Notebook deletes no session within 7 days (it keeps them for 14)" },
    { remedy: "Run `notebook add backtrail`." },
  ]);
});

test("imports its prompt history, instructions and notes", async () => {
  const home = emptyHome()
    .write(".notebook/typed.log", [{ at: "2026-01-02T03:04:05.000Z", typed: "Fold the brioche" }])
    .write(".notebook/NOTEBOOK.md", "Weigh the ciabatta.")
    .write(".notebook/notes/oven.md", "The focaccia burns at the back.");
  const memory = await home.open();
  expect(await memory.importPrompts()).toMatchObject({ added: 1, warnings: [] });
  expect(await memory.importMemories()).toMatchObject({ added: 2, warnings: [] });
  await memory.refresh();
  for (const word of ["brioche", "ciabatta", "focaccia"])
    expect((await memory.search(word)).results).toHaveLength(1);
});

test("keeps forget from masking the fields that link its records", async () => {
  const memory = await extended(`fields: { links: ["step"] }`).refreshed();
  await expect(memory.forget({ text: "loafline-2", yes: true })).rejects.toMatchObject({
    code: "too_general",
  });
});

test.each([
  { members: "loadClient: undefined", says: "Sessions of notebook cannot be resumed" },
  { members: `loadClient: () => import("./gone.mjs")`, says: "mine.mjs failed in loadClient()" },
  {
    members: `loadClient: async () => ({ name: "N", resumeArguments() { throw new Error("oops"); } })`,
    says: "mine.mjs failed in resumeArguments() (oops)",
  },
])("is searched without its client, and resume says: $says", async ({ members, says }) => {
  const memory = await extended(members).refreshed();
  expect((await memory.search("sourdough")).results).toHaveLength(1);
  await expect(memory.resume("monday")).rejects.toThrow(says);
});
