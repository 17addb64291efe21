import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { hashesOf, truthOf } from "@backtrail/testing/data-folder";
import { temporaryHome, untilFresh } from "@backtrail/testing/home";
import { storedText } from "@backtrail/testing/stored";
import { expect, test } from "vitest";

// Two transcripts, and what the release with the first redaction rules stored of them, of a note and of a page.
const FIXTURE = fileURLToPath(new URL("./fixtures/first-rules", import.meta.url));
const SECRET = /Fake\d+[a-z]+(?:Pw|Key|Value)77|pelicanwork/gi;
const USER_VERSION_OFFSET = 60;

function homeWith(from, to) {
  const home = temporaryHome();
  cpSync(join(FIXTURE, from), home.at(to), { recursive: true });
  return home;
}

async function expectMasked(home, memory) {
  expect(storedText(home).match(SECRET)).toBeNull();
  expect((await memory.search("pelicanworks")).results).toEqual([]);
  expect((await memory.search("neutral tone")).results[0].title).toBe(
    "draft the notice [REDACTED:private] in a neutral tone",
  );
  expect(storedText(home)).toContain("redis-cli -h cache.example -a [redacted:password] ping");
}

test("passwords given to commands, and private text in a prompt and its copies, are never stored", async () => {
  const folder = ".claude/projects/-home-dev-app";
  const home = homeWith("transcripts", folder);
  home.append(`${folder}/${readdirSync(home.at(folder)).sort()[1]}`, [
    { type: "last-prompt", lastPrompt: "draft the notice <private>the client is Pelicanworks and…" },
  ]);
  const memory = await home.refreshed();
  await memory.log({ type: "note", summary: "Told <private>Pelicanworks</private>" });
  await memory.refresh();
  await expectMasked(home, memory);
});

test.each(["upkeep", "refresh"])("%s applies new rules to what a release stored, once", async (method) => {
  const home = homeWith("data", ".backtrail");
  expect(storedText(home)).toMatch(SECRET);
  const memory = await home.open();
  expect((await memory[method]()).warnings).toEqual([]);
  await expectMasked(home, memory);
  expect(readFileSync(join(home.data, "wiki/deploy.md"), "utf8")).toContain("-a [REDACTED:password] ping");

  const before = hashesOf(...truthOf(home));
  await untilFresh(memory);
  expect((await memory.redact()).files).toEqual([]);
  expect(hashesOf(...truthOf(home))).toEqual(before);
});

test("what an earlier release archives after the upgrade gets the new rules too", async () => {
  const upgraded = temporaryHome();
  await upgraded.refreshed();
  const copyOf = (name) => readFileSync(join(upgraded.data, name));
  // That release has added its lines, and replaced the index with one of its own version.
  const index = copyOf("index/index.db");
  index.writeUInt32BE(1, USER_VERSION_OFFSET);
  const home = homeWith("data", ".backtrail")
    .write(".backtrail/state/redaction.json", copyOf("state/redaction.json"))
    .write(".backtrail/index/index.db", index);
  expect(storedText(home)).toMatch(SECRET);
  await expectMasked(home, await home.refreshed());
});

test("the user's own patterns wait for the redact command", async () => {
  const home = homeWith("data", ".backtrail").configure({ redaction: { patterns: ["neutral tone"] } });
  await expectMasked(home, await home.refreshed());
});

test("what a sync brings from a release gets the new rules", async () => {
  const home = homeWith("shared", "shared");
  const memory = await home.refreshed();
  await memory.sync(home.at("shared"));
  await expectMasked(home, memory);
});

test("what a release's backup holds gets the new rules", async () => {
  const home = temporaryHome();
  const memory = await home.refreshed();
  await memory.backup(join(FIXTURE, "backup.btb"), { restore: true });
  await expectMasked(home, memory);
});
