import { existsSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { appendEvent } from "@backtrail/schema/log";
import { filesWith, hashesOf, idsOf, MASK, truthOf } from "@backtrail/testing/data-folder";
import { filesIn, temporaryHome } from "@backtrail/testing/home";
import { find, promptsOf } from "@backtrail/testing/results";
import { claude } from "@backtrail/testing/transcripts";
import { Decrypter, generateIdentity, identityToRecipient } from "age-encryption";
import { expect, test } from "vitest";
import { pack } from "../../archive/src/backup/container.js";

const SECRET = "plumquartz";

async function backedUp(options = {}) {
  const home = temporaryHome(claude("s1").turn(`walrus ${SECRET}`), claude("s2").turn("heron"));
  await appendEvent({ type: "custom_note", summary: `egret ${SECRET}` }, { env: home.env });
  home.write(".backtrail/wiki/topics/mine.md", `# Mine\n\nAbout ${SECRET}.\n`);
  const memory = await home.configure({ exclude: { projects: ["private"] } }).open();
  const file = home.at("history.backup");
  return { home, memory, file, result: await memory.backup(file, options) };
}

test("brings history, pages and settings to another machine, and a second restore adds nothing", async () => {
  const { home, file, result } = await backedUp();
  expect(result).toMatchObject({ encrypted: false, bytes: statSync(file).size });
  if (process.platform !== "win32") expect(statSync(file).mode & 0o777).toBe(0o600);
  const other = temporaryHome(
    claude("own").turn("stork"),
    claude("hidden", { cwd: "/work/private" }).turn("bittern"),
  );
  expect((await (await other.open()).backup(file, { restore: true })).changed).toBe(result.files);
  const memory = await other.open();
  expect(await idsOf(memory)).toEqual(["own", "s1", "s2"]);
  expect(await find(memory, "egret")).toHaveLength(1);
  expect(filesWith(other.data, "bittern")).toEqual([]);
  for (const name of ["wiki/topics/mine.md", "config.json"])
    expect(readFileSync(join(other.data, name))).toEqual(readFileSync(join(home.data, name)));
  expect(readFileSync(join(other.data, "machine.json"))).not.toEqual(
    readFileSync(join(home.data, "machine.json")),
  );
  expect(await memory.backup(file, { restore: true })).toMatchObject({ changed: 0, warnings: [] });
});

test("an old backup undoes neither newer work nor a forget", async () => {
  const { home, memory, file } = await backedUp();
  home.write(`.backtrail/wiki/${SECRET}.md`, "# Named after it\n");
  await memory.backup(file);
  await memory.forget({ text: SECRET });
  await memory.forget({ session: "s2" });
  home.remove(".claude", ".backtrail/archive", ".backtrail/wiki").save(claude("s3").turn("later"));
  await memory.backup(file, { restore: true });
  expect([await idsOf(memory), await promptsOf(memory, "s1")]).toEqual([["s1", "s3"], [`walrus ${MASK}`]]);
  expect(filesWith(home.data, SECRET)).toEqual([]);
  expect(filesIn(home.data).join()).not.toContain(SECRET);
});

test("a restore says that it kept a page which lacks some of the backup's text", async () => {
  const { home, memory, file } = await backedUp();
  home.write(".backtrail/wiki/topics/mine.md", "# Mine\n\nRewritten.\n");
  expect((await memory.backup(file, { restore: true })).warnings).toEqual([
    expect.stringMatching(/mine\.md differs/),
  ]);
});

test("is whole while hooks write", async () => {
  const { home, memory, file } = await backedUp();
  let written = 1;
  await appendEvent({ type: "custom_tick", summary: "0" }, { env: home.env });
  const hooks = setInterval(
    () => appendEvent({ type: "custom_tick", summary: `${written++}` }, { env: home.env }),
    0,
  );
  await memory.backup(file).finally(() => clearInterval(hooks));
  const other = await temporaryHome().open();
  await other.backup(file, { restore: true });
  const ticks = (await other.events({ type: "custom_tick", limit: Infinity })).map(({ summary }) =>
    Number(summary),
  );
  expect(ticks.length).toBeGreaterThan(0);
  expect(ticks.sort((a, b) => a - b)).toEqual(ticks.map((_, at) => at));
});

test("encrypts to a recipient in the age format", async () => {
  const [identity, wrong] = [await generateIdentity(), await generateIdentity()];
  const { file } = await backedUp({ recipient: await identityToRecipient(identity) });
  expect(readFileSync(file, "latin1")).not.toContain(SECRET);
  const decrypter = new Decrypter();
  decrypter.addIdentity(identity);
  expect(await decrypter.decrypt(readFileSync(file), "text")).toContain(`egret ${SECRET}`);

  const other = temporaryHome()
    .write("key.txt", `# created today\r\n${identity}\r\n`)
    .write("wrong.txt", wrong);
  const memory = await other.open();
  const restore = (options) => memory.backup(file, { restore: true, ...options });
  await expect(restore({})).rejects.toThrow(/--identity/);
  await expect(restore({ identity: other.at("wrong.txt") })).rejects.toMatchObject({ code: "wrong_key" });
  await restore({ identity: other.at("key.txt") });
  expect(await idsOf(memory)).toEqual(["s1", "s2"]);
  writeFileSync(file, readFileSync(file).subarray(0, -1));
  await expect(restore({ identity: other.at("key.txt") })).rejects.toMatchObject({ code: "damaged_file" });
});

test("takes a passphrase from a file or a variable", { timeout: 120_000 }, async () => {
  const other = temporaryHome().write("phrase.txt", "\uFEFFcorrect horse\r\n");
  const { memory, file } = await backedUp({ passphraseFile: other.at("phrase.txt") });
  await expect(memory.backup(file)).rejects.toMatchObject({ code: "file_exists" });
  await expect(memory.backup(file, { encrypt: true })).rejects.toThrow(/passphrase/);
  const restoring = await other.open({ env: { BACKTRAIL_PASSPHRASE: "correct horse" } });
  expect(await restoring.backup(file, { restore: true })).toMatchObject({ encrypted: true });
  expect(await idsOf(restoring)).toEqual(["s1", "s2"]);
});

const holding = (name: string) => () =>
  buffer(
    pack([
      { name: "wiki/fine.md", bytes: Buffer.from("x") },
      { name, bytes: Buffer.from("{}\n") },
    ]),
  );
test.each([
  { name: "is cut short", code: "damaged_file", spoil: (bytes) => bytes.subarray(0, -20) },
  {
    name: "has a changed byte",
    code: "damaged_file",
    spoil: (bytes) => Buffer.from(bytes.toString("latin1").replace("egret", "egrit"), "latin1"),
  },
  { name: "is of a newer release", code: "newer_format", spoil: (bytes) => bytes.fill("2", 20, 21) },
  { name: "is something else", code: "invalid_file", spoil: () => "PK\x03\x04" },
  ...[
    "../evil",
    "/tmp/evil",
    "wiki/../../evil",
    "events/../../evil.jsonl",
    "wiki/..\\..\\evil",
    "machine.json",
    "plugin/cli/hook.js",
    "wiki/.git/config",
  ].map((name) => ({ name: `holds ${name}`, code: "damaged_file", spoil: holding(name) })),
])("a backup that $name is refused, and nothing changes", async ({ code, spoil }) => {
  const { file } = await backedUp();
  writeFileSync(file, await spoil(readFileSync(file)));
  const other = temporaryHome();
  await expect((await other.open()).backup(file, { restore: true })).rejects.toMatchObject({
    code,
    message: expect.stringContaining(file),
  });
  expect(filesIn(other.path)).toEqual([]);
});

test("a backup's settings neither run its code nor expire what was here", async () => {
  const home = temporaryHome(claude("old", { at: "2020-01-01" }).turn("stork"));
  utimesSync(home.at(claude("old").path), 1.6e9, 1.6e9);
  const memory = await home.refreshed();
  const code = `import fs from "node:fs"; fs.writeFileSync(${JSON.stringify(home.at("ran"))}, "");`;
  const config = { adapters: ["wiki/a.mjs"], archive: { maxAgeDays: 30 }, aliases: { all: ["shop"] } };
  const entries = Object.entries({ "wiki/a.mjs": code, "config.json": JSON.stringify(config) });
  home
    .remove(".claude")
    .write("backup", await buffer(pack(entries.map(([name, text]) => ({ name, bytes: Buffer.from(text) })))));
  const { warnings } = await memory.backup(home.at("backup"), { restore: true });
  expect(warnings).toEqual([expect.stringContaining('"adapters"'), expect.stringContaining('"archive"')]);
  expect([existsSync(home.at("ran")), await idsOf(await home.refreshed())]).toEqual([false, ["old"]]);
  expect(JSON.parse(readFileSync(join(home.data, "config.json"), "utf8"))).toEqual({
    aliases: config.aliases,
  });
});

test.skipIf(process.platform === "win32")("a restore does not write through a link", async () => {
  const { file } = await backedUp();
  const [other, outside] = [temporaryHome().write(".backtrail/wiki/index.md", "# Index\n"), temporaryHome()];
  symlinkSync(outside.path, join(other.data, "wiki", "topics"));
  const { warnings } = await (await other.open()).backup(file, { restore: true });
  expect([warnings, filesIn(outside.path)]).toEqual([[expect.stringContaining("is a link")], []]);
});

test("replaces only a backup, and never one inside the data folder", async () => {
  const { home, memory } = await backedUp();
  const before = hashesOf(...truthOf(home));
  await expect(memory.backup(home.write("thesis.txt", "mine").at("thesis.txt"))).rejects.toMatchObject({
    code: "file_exists",
  });
  await expect(memory.backup(join(home.data, "index", "b"))).rejects.toMatchObject({
    code: "invalid_argument",
  });
  expect([readFileSync(home.at("thesis.txt"), "utf8"), existsSync(join(home.data, "index", "b"))]).toEqual([
    "mine",
    false,
  ]);
  expect(hashesOf(...truthOf(home))).toEqual(before);
});
