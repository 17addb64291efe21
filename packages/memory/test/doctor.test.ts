import { chmodSync, cpSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileIn, hashesOf } from "@backtrail/testing/data-folder";
import { temporaryHome } from "@backtrail/testing/home";
import { claude, codex } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000);
const examine = async (home, name: string, options = {}) =>
  (await (await home.open()).doctor(options)).checks.filter((check) => check.name === name);

test("finds a healthy machine healthy, and changes nothing", async () => {
  const home = temporaryHome(claude("s1").turn("x"), codex("s2").turn("y"))
    .write(".claude/settings.json", { enabledPlugins: { "backtrail@backtrail": true } })
    .write(".codex/config.toml", 'model = "x"\r\n[plugins."backtrail@backtrail"]\r\nenabled = true\r\n');
  const memory = await home.refreshed();
  for (const client of ["claude", "codex"])
    chmodSync(
      home.write(`.backtrail/state/hooks/heard-${client}`, "").at(`.backtrail/state/hooks/heard-${client}`),
      0o600,
    );
  chmodSync(home.at(".backtrail/state/hooks"), 0o700);
  const before = hashesOf(join(home.data, "archive"), home.at(".claude"));
  const { status, checks } = await memory.doctor({ deep: true });
  expect([status, checks.filter(({ remedy }) => remedy)]).toEqual(["ok", []]);
  expect(checks.map(({ message }) => message)).toContain(`codex: 1 session in ${home.at(".codex")}`);
  expect(hashesOf(join(home.data, "archive"), home.at(".claude"))).toEqual(before);
});

test("names a misspelt setting, but no comment", async () => {
  const home = temporaryHome().configure({ recal: { rules: true }, "//": "mine", $schema: "config.json" });
  expect(await examine(home, "config")).toMatchObject([
    { status: "warning", message: expect.stringContaining('"recal"') },
  ]);
});

test("says which sessions are about to expire unarchived", async () => {
  const sessions = [claude("old").turn("x"), claude("hidden", { cwd: "/work/private" }).turn("x")];
  const home = temporaryHome(...sessions, claude("new").turn("x")).configure({
    exclude: { projects: ["private"] },
  });
  const age = () => sessions.map(({ path }) => utimesSync(home.at(path), daysAgo(25), daysAgo(25)));
  age();
  const atRisk = [
    { status: "warning", message: expect.stringMatching(/deletes 2 sessions.*not archived yet: old$/) },
  ];
  expect(await examine(home, "expiry")).toMatchObject(atRisk);
  await home.refreshed();
  expect(await examine(home, "expiry")).toMatchObject([{ status: "ok" }]);
  utimesSync(home.save(sessions[0].turn("grown")).at(sessions[0].path), daysAgo(24), daysAgo(24));
  expect(await examine(home, "expiry")).toMatchObject(atRisk);
  home.write(".claude/settings.json", { cleanupPeriodDays: 90 });
  expect(await examine(home, "expiry")).toMatchObject([{ status: "ok" }]);
});

test("tells hooks that are missing from ones that are silent or failing", async () => {
  const home = temporaryHome(codex("s1").turn("x")).write(
    ".codex/config.toml",
    '[plugins."backtrail@backtrail"]\nenabled = false\n[other]\nenabled = true\n',
  );
  expect(await examine(home, "hooks")).toMatchObject([
    { status: "warning", remedy: "Run `backtrail install codex`." },
  ]);
  home
    .write(".codex/config.toml", '[plugins."backtrail@backtrail"]\nenabled = true\n')
    .write(".backtrail/state/hooks/heard-codex", "");
  utimesSync(home.at(".backtrail/state/hooks/heard-codex"), daysAgo(9), daysAgo(9));
  home.write(
    ".backtrail/state/hooks.log",
    `${daysAgo(30).toISOString()} codex - long ago\n${daysAgo(1).toISOString()} codex - disk full\n`,
  );
  expect((await examine(home, "hooks")).map(({ message }) => message)).toEqual([
    expect.stringContaining("installed, but last heard from"),
    expect.stringMatching(/failed 1 time.*disk full/),
  ]);
});

test.skipIf(process.platform === "win32")("names files that others can read", async () => {
  const home = temporaryHome(claude("s1").turn("x"));
  await home.refreshed();
  chmodSync(fileIn(home.data, "main.bta"), 0o644);
  expect(await examine(home, "permissions")).toMatchObject([
    { status: "warning", message: expect.stringContaining("main.bta") },
  ]);
});

test("finds a bad checksum, and sees when its remedy has worked", async () => {
  const home = temporaryHome(claude("s1").turn("x").turn("y"));
  const memory = await home.refreshed();
  const file = fileIn(home.data, "main.bta");
  const bytes = readFileSync(file);
  writeFileSync(file, bytes.fill(bytes.at(-5) ^ 1, bytes.length - 5, bytes.length - 4));
  expect((await memory.doctor()).status).toBe("damage");
  expect(await examine(home, "archive")).toMatchObject([
    { status: "damage", message: expect.stringContaining(file) },
  ]);
  await memory.indexRebuild();
  expect(await examine(home, "archive")).toMatchObject([{ status: "warning" }]);
});

test("finds a damaged index and a damaged tombstone", async () => {
  const home = temporaryHome(claude("s1").turn("x"));
  const memory = await home.refreshed();
  await memory.close();
  home
    .write(".backtrail/index/index.db", "x".repeat(9000))
    .write(".backtrail/events/other/tombstones.jsonl", "{torn\n");
  expect(await examine(home, "index")).toMatchObject([
    { status: "damage", remedy: expect.stringContaining("index rebuild") },
  ]);
  expect(await examine(home, "forgetting")).toMatchObject([
    { status: "damage", remedy: expect.stringContaining("delete the line") },
  ]);
});

test("with deep, finds forgotten text that was copied back by hand", async () => {
  const home = temporaryHome(claude("s1").turn("plumquartz"));
  const memory = await home.refreshed();
  const file = fileIn(home.data, "main.bta");
  cpSync(file, home.at("copy"));
  await memory.forget({ text: "plumquartz" });
  expect(await examine(home, "forgetting", { deep: true })).toMatchObject([{ status: "ok" }]);
  cpSync(home.at("copy"), file);
  expect(await examine(home, "forgetting", { deep: true })).toMatchObject([
    { status: "warning", message: expect.stringContaining(file) },
  ]);
  await memory.forget({ text: "plumquartz" });
  expect(await examine(home, "forgetting", { deep: true })).toMatchObject([{ status: "ok" }]);
});
