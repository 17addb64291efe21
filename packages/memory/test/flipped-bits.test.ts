import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ArchiveFile } from "@backtrail/archive";
import { fileIn, twoMachines } from "@backtrail/testing/data-folder";
import { temporaryHome } from "@backtrail/testing/home";
import { sessionsWith } from "@backtrail/testing/results";
import { claude } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

function flipped(bytes: Buffer, bit: number) {
  const copy = Buffer.from(bytes);
  copy[bit >> 3] ^= 1 << (bit & 7);
  return copy;
}

const flip = (path: string, bit: number) => writeFileSync(path, flipped(readFileSync(path), bit));

test("no bit of an archive file's header costs a frame", async () => {
  const home = temporaryHome(claude("s1").turn("wombat"));
  await home.refreshed();
  const bytes = readFileSync(fileIn(join(home.data, "archive"), ".bta"));
  for (let bit = 0; bit < 96; bit++) {
    const { frames, state } = ArchiveFile.parse(flipped(bytes, bit), "main.bta");
    expect(frames.map(({ type }) => type)).toEqual(["stream", "data"]);
    expect(state).toBe(bit < 64 ? "damaged" : "whole");
  }
});

test.each([
  ["magic", 3],
  ["version", 33],
  ["revision", 95],
])("a flipped bit in the %s stops neither search, nor archiving, nor sync", async (_, bit) => {
  const session = claude("s1").turn("wombat");
  const { homeA, homeB, a, b, syncAll } = await twoMachines([session], [claude("s2").turn("quokka")]);
  await syncAll();
  flip(fileIn(join(homeA.data, "archive"), "s2/main.bta"), bit);
  for (const home of [homeA, homeB])
    flip(fileIn(join(home.data, "archive"), "s1/main.bta"), home === homeA ? 35 : bit);
  homeA.save(session.turn("numbat"));
  await a.refresh();
  for (const home of [homeA, homeB]) home.remove(".claude");
  await syncAll();
  for (const memory of [a, b]) {
    await memory.indexRebuild();
    const found = await Promise.all(["wombat", "numbat", "quokka"].map((word) => sessionsWith(memory, word)));
    expect(found).toEqual([["s1"], ["s1"], ["s2"]]);
  }
});

test.each([1, 2, 3, 4, 8 * 5, -8 * 5])(
  "a flipped bit in a log's header costs no event (%i)",
  async (offset) => {
    const home = temporaryHome().write(".backtrail/events/own.jsonl", [
      { backtrail_log: 1, revision: 1 },
      { event_id: "e1", type: "note", timestamp: "2026-01-01T00:00:00Z", summary: "kestrel" },
    ]);
    flip(join(home.data, "events/own.jsonl"), '{"backtrail_log":'.length * 8 + offset);
    expect((await (await home.refreshed()).search("kestrel")).results).toHaveLength(1);
  },
);

test.each([
  { file: "tombstones.jsonl", what: { session: "s1" } },
  { file: "tombstones.jsonl", what: { project: "shop" } },
  { file: "traces.jsonl", what: { session: "s1" } },
])("a flipped version in $file stops no search, and $what stays forgotten", async ({ file, what }) => {
  const home = temporaryHome(claude("s1").turn("wombat"), claude("s2", { cwd: "/work/zoo" }).turn("wombat"));
  const memory = await home.refreshed();
  await memory.forget(what);
  const path = fileIn(join(home.data, "events"), file);
  writeFileSync(path, readFileSync(path, "utf8").replace(/(?<="tombstone_version":)\d/, "3"));
  await memory.indexRebuild();
  expect(await sessionsWith(memory, "wombat")).toEqual(["s2"]);
});
