import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Archive } from "@backtrail/archive";
import { temporaryHome } from "@backtrail/testing/home";
import { expect, test } from "vitest";

const line = (sessionId, uuid) =>
  `${JSON.stringify({ type: "user", uuid, sessionId, cwd: "/shop", timestamp: "2026-06-01T10:00:00Z", message: { role: "user", content: `pelican ${uuid}` } })}\n`;
const addSession = (home, folder, id) => home.write(`${folder}/projects/p/${id}.jsonl`, line(id, id));
const homeWith = (...claude) => temporaryHome().configure({ sources: { claude } });
const idsIn = async (memory) =>
  (await memory.search("pelican")).results.map(({ sessionId }) => sessionId).sort();

test.each([
  ["~/boxes/*/.claude", ["a", "b", "c"]],
  ["~/boxes/{one,two}/.claude", ["a", "b"]],
  ["~/boxes/t?o/.cl*", ["b"]],
  ["~/boxes/**/.claude", ["a", "b", "c", "d"]],
  ["~/boxes/[x] (old)/.claude", ["c"]],
  ["~/boxes/[x] (old)/*/.claude", ["d"]],
  ["~/boxes/* (old)/.claude/", ["c"]],
])("%s reads %j", async (pattern, ids) => {
  const home = homeWith(pattern).write("boxes/notes.txt", "");
  const boxes = { one: "a", two: "b", "[x] (old)": "c", "[x] (old)/deep": "d" };
  for (const [box, id] of Object.entries(boxes)) addSession(home, `boxes/${box}/.claude`, id);
  expect(await idsIn(await home.refreshed())).toEqual(ids);
});

test("a match that appears later is read by an open memory, and one that goes keeps its history", async () => {
  const home = addSession(homeWith("~/boxes/*"), "boxes/one", "a");
  const memory = await home.refreshed();
  addSession(home, "boxes/two", "b").remove("boxes/one");
  expect((await memory.refresh()).warnings).toEqual([]);
  expect(await idsIn(memory)).toEqual(["a", "b"]);
});

test("overlaps and links archive a session once, as it grows", async () => {
  const home = addSession(homeWith("~/.claude*", "~/.claude", "~/.c*"), ".claude", "a");
  symlinkSync(home.at(".claude"), home.at(".claude-alias"), "junction");
  mkdirSync(home.at(".claude-work"));
  symlinkSync(home.at(".claude/projects"), home.at(".claude-work/projects"), "junction");
  const memory = await home.refreshed();
  home.append(".claude/projects/p/a.jsonl", line("a", "more"));
  await memory.refresh();
  expect((await memory.search("pelican")).results).toMatchObject([{ totalHits: 2 }]);
  expect(new Archive(join(home.data, "archive")).files({ provider: "claude", sessionId: "a" })).toHaveLength(
    1,
  );
});

test("a pattern without a match is reported by doctor, and by no search", async () => {
  const memory = await homeWith("~/boxes/*/.claude").open();
  expect((await memory.refresh()).warnings).toEqual([]);
  expect((await memory.doctor()).checks).toContainEqual(
    expect.objectContaining({
      status: "warning",
      message: expect.stringContaining(".claude matches no folder"),
    }),
  );
});

test("a pattern that leads through many folders is followed again by index, and not by each refresh", async () => {
  const home = addSession(homeWith("~/boxes/**/.claude"), "boxes/one/.claude", "a");
  for (let box = 0; box < 250; box++) mkdirSync(home.at(`boxes/${box}`));
  const memory = await home.refreshed();
  await memory.refresh();
  addSession(home, "boxes/two/.claude", "b");
  await memory.refresh();
  expect(await idsIn(memory)).toEqual(["a"]);
  await memory.index();
  expect(await idsIn(await home.refreshed())).toEqual(["a", "b"]);
});
