import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileIn, hashesOf, truthOf } from "@backtrail/testing/data-folder";
import { temporaryHome } from "@backtrail/testing/home";
import { placesOf, sessionsWith } from "@backtrail/testing/results";
import { claude, codex, PROVIDERS } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

test.skipIf(process.platform === "win32")("links that loop are followed once", async () => {
  const [first, second] = [claude("first").turn("wombat one"), codex("second").turn("wombat two")];
  const home = temporaryHome(first, second, first.agent("a").turn("wombat three"));
  home.write(".backtrail/events/own.jsonl", [{ type: "custom_note", summary: "wombat four" }]);
  for (const folder of [
    dirname(first.path),
    `${first.folder}/subagents`,
    dirname(second.path),
    ".backtrail/events",
  ]) {
    symlinkSync(".", home.at(`${folder}/here`));
    symlinkSync("..", home.at(`${folder}/up`));
    symlinkSync("self.jsonl", home.at(`${folder}/self.jsonl`));
  }
  const memory = await home.refreshed();
  expect(await placesOf(memory, "wombat")).toHaveLength(4);
  expect((await memory.indexStats()).indexedFiles).toBe(3);
  expect((await memory.refresh()).bytes).toBe(0);

  symlinkSync("self", home.at(".backtrail/archive/self"));
  home.write(".backtrail/archive/.DS_Store", "stray").write(".backtrail/events/.DS_Store", "stray");
  await memory.importMemories();
  await memory.sync(home.at("shared"));
  await memory.backup(home.at("all.backup"));
  await memory.forget({ session: "second" });
  await memory.indexRebuild();
  expect(await placesOf(memory, "wombat")).toHaveLength(3);
});

test.each(PROVIDERS)(
  "a $provider file that vanishes during a refresh costs nothing else",
  async ({ start }) => {
    const sessions = ["a", "b", "c"].map((id) => start(id).turn(`wombat ${id}`));
    const home = temporaryHome(...sessions);
    const memory = await home.open();
    await memory.refresh({ onProgress: () => home.remove(...sessions.map(({ path }) => path)) });
    expect((await sessionsWith(memory, "wombat")).length).toBeLessThan(3);
    expect((await memory.refresh()).warnings).toEqual([]);
    await home.save(...sessions).refreshed();
    expect(await placesOf(memory, "wombat")).toEqual(["a", "b", "c"].map((id) => `${id}/turn/0/userMessage`));
  },
);

describe("data of a newer release is refused, and left as it is", () => {
  test.each([
    {
      name: "an archive file",
      spoil(home) {
        const path = fileIn(home.at(".backtrail/archive"), ".bta");
        writeFileSync(path, readFileSync(path).fill(2, 4, 5));
      },
    },
    {
      name: "an event log",
      spoil: (home) => home.write(".backtrail/events/own.jsonl", [{ backtrail_log: 2, revision: 1 }]),
    },
  ])("in $name", async ({ spoil }) => {
    const session = claude("s1").turn("wombat");
    const home = temporaryHome(session);
    const memory = await home.refreshed();
    spoil(home);
    home.save(session.turn("numbat"));
    const before = hashesOf(...truthOf(home));
    for (const attempt of [() => memory.refresh(), () => memory.index(), () => memory.indexRebuild()])
      await expect(attempt()).rejects.toMatchObject({
        code: "newer_format",
        message: expect.stringContaining("Upgrade Backtrail"),
      });
    expect(hashesOf(...truthOf(home))).toEqual(before);
  });
});
