import { mkdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { Index } from "@backtrail/store";
import { temporaryHome, untilFresh } from "@backtrail/testing/home";
import { claude, jsonl } from "@backtrail/testing/transcripts";
import { expect, onTestFinished, test, vi } from "vitest";

/** Enough folders that another thread looks for new history. */
async function manyFiles() {
  const oldest = claude("oldest").turn("aardvark");
  const home = temporaryHome(oldest, claude("newer").turn("aardvark too"));
  utimesSync(home.at(oldest.path), 1e9, 1e9);
  const folders = join(home.data, "events", "many");
  for (let n = 0; n < 4100; n++) mkdirSync(join(folders, `folder-${n}`), { recursive: true });
  const memory = await home.refreshed();
  await untilFresh(memory);
  const append = (text) => {
    const before = oldest.records.length;
    home.append(oldest.path, jsonl(oldest.turn(text).records.slice(before)));
  };
  return { home, memory, folders, append };
}

test("an answer that is made beside the look for new history still holds an append to the oldest file", async () => {
  const { memory, append } = await manyFiles();
  const ask = async (operation, operand, options?) =>
    (await memory.perform({ operation, operands: [operand], options, refresh: true })).value;
  expect(await ask("search", "aardvark")).toEqual(await memory.search("aardvark"));
  append("aardvark again");
  expect(await ask("search", "aardvark")).toMatchObject({ totalHits: 3 });
  await expect(ask("context", "oldest", { turn: 2 })).rejects.toThrow();
  append("bison");
  expect(JSON.stringify(await ask("context", "oldest", { turn: 2 }))).toContain("bison");
});

test("a refresh writes only the changed pages of its manifest, and keeps no name of what is gone", async () => {
  const { home, memory, folders, append } = await manyFiles();
  const index = Index.open(join(home.data, "index", "index.db"));
  onTestFinished(() => index.close());
  const setNote = vi.spyOn(Object.getPrototypeOf(index.writer()), "setNote");
  onTestFinished(() => setNote.mockRestore());
  append("bison");
  await memory.refresh();
  const pages = setNote.mock.calls.filter(([name]) => name.startsWith("manifest "));
  // That of its entry, and the last one, to which the entry moves.
  expect(pages.length).toBeLessThanOrEqual(2);
  expect(await memory.refresh()).toMatchObject({ status: "fresh" });

  rmSync(folders, { recursive: true });
  await memory.refresh();
  const saved = index.read((snapshot) =>
    Array.from({ length: 17 }, (_, page) => snapshot.note(`manifest ${page}`)),
  );
  expect(Buffer.concat(saved).toString()).toContain("oldest");
  expect(Buffer.concat(saved).toString()).not.toContain("folder-");
});
