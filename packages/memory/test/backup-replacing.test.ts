import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { appendEvent } from "@backtrail/schema/log";
import { fileIn } from "@backtrail/testing/data-folder";
import { filesIn, temporaryHome } from "@backtrail/testing/home";
import { claude } from "@backtrail/testing/transcripts";
import { generateIdentity, identityToRecipient } from "age-encryption";
import { describe, expect, test } from "vitest";

const identity = await generateIdentity();
const recipient = await identityToRecipient(identity);
const PAGE = ".backtrail/wiki/topics/mine.md";

/** A data folder that holds the only copy of its history, and its backup. */
async function backedUp(options = {}) {
  const sessions = [
    claude("old", { cwd: "/work/zoo", at: "2020-01-01" }).turn(
      "Feed the walrus",
      "We decided to feed it at noon.",
    ),
    claude("new", { at: Date.now() - 60_000 }).turn("Ring the heron ACME-123456"),
  ];
  const home = temporaryHome(...sessions)
    .write(PAGE, "# Mine\n\nAbout egrets.\n")
    .configure({ aliases: { a: ["b"] } });
  await appendEvent({ type: "custom_note", summary: "stork", project: "zoo" }, { env: home.env });
  const memory = await home.refreshed();
  await memory.wikiBuild();
  const file = home.at("history.backup");
  await memory.backup(file, options);
  home.remove(".claude");
  return { home, memory, file, sessions };
}

async function expectRefusal(home, file, options, cause) {
  const before = readFileSync(file);
  const memory = await home.open();
  await expect(memory.backup(file, options)).rejects.toMatchObject({
    code: "file_exists",
    message: expect.stringMatching(cause),
  });
  expect(readFileSync(file).equals(before)).toBe(true);
  expect(filesIn(home.path).filter((name) => name.endsWith(".draft"))).toEqual([]);
  await memory.backup(file, { ...options, force: true });
  expect(readFileSync(file).equals(before)).toBe(false);
}

function flipLastByte(path) {
  const bytes = readFileSync(path);
  bytes[bytes.length - 1] ^= 1;
  writeFileSync(path, bytes);
}

describe.each([
  { kind: "a plain backup", options: {} },
  { kind: "one that cannot be decrypted", options: { recipient } },
])("$kind", ({ options }) => {
  test("is not replaced from a new laptop", async () => {
    const { file } = await backedUp(options);
    await expectRefusal(temporaryHome(), file, options, /2 sessions.*--restore|did not write it/);
  });

  test.each([
    {
      name: "a damaged archive",
      cause: /1 session/,
      spoil: (home) => flipLastByte(fileIn(home.data, "old/main.bta")),
    },
    { name: "a deleted archive", cause: /2 sessions/, spoil: (home) => home.remove(".backtrail/archive") },
    { name: "deleted events", cause: /event/, spoil: (home) => home.remove(".backtrail/events") },
    { name: "a deleted wiki", cause: /wiki/, spoil: (home) => home.remove(".backtrail/wiki") },
    {
      name: "deleted settings",
      cause: /config\.json/,
      spoil: (home) => home.remove(".backtrail/config.json"),
    },
  ])("is not replaced after $name", async ({ cause, spoil }) => {
    const { home, file } = await backedUp(options);
    spoil(home);
    await expectRefusal(home, file, options, cause);
  });

  test("is replaced after every ordinary change", async () => {
    const { home, file, sessions } = await backedUp(options);
    const shared = temporaryHome().at("shared");
    await (await temporaryHome(claude("theirs").turn("Hello")).open()).sync(shared);
    const changes = [
      () => home.save(sessions[1].turn("Go on")),
      () =>
        home.write(PAGE, "# Mine\n\nAbout cranes.\n").configure({ redaction: { patterns: ["ACME-\\d{6}"] } }),
      (memory) => memory.redact(),
      (memory) => memory.sync(shared),
      (memory) => memory.forget({ text: "heron" }),
      (memory) => memory.forget({ session: "theirs" }),
      (memory) => memory.forget({ project: "zoo" }),
      (memory) => memory.wikiBuild(),
    ];
    for (const change of changes) {
      await change(await home.open());
      await expect((await home.open()).backup(file, options), String(change)).resolves.toMatchObject({
        action: "backup",
      });
    }
  });

  test("is replaced after history has aged out", async () => {
    const { home, file } = await backedUp(options);
    const memory = await home.configure({ archive: { maxAgeDays: 30 } }).refreshed();
    await memory.wikiBuild();
    await memory.backup(file, options);
    expect(await memory.sessions()).toMatchObject([{ sessionId: "new" }]);
  });

  test("is replaced after its files have moved to another machine's folder", async () => {
    const { home, memory, file } = await backedUp(options);
    const [id] = filesIn(join(home.data, "archive"))[0].split(/[/\\]/);
    renameSync(join(home.data, "archive", id), join(home.data, "archive", "other-id"));
    await expect(memory.backup(file, options)).resolves.toMatchObject({ action: "backup" });
  });
});

test("a new laptop replaces the backup once it has restored it, and may edit its pages", async () => {
  const { file } = await backedUp({ recipient });
  const laptop = temporaryHome().write("key.txt", identity);
  await (await laptop.open()).backup(file, { restore: true, identity: laptop.at("key.txt") });
  const memory = await laptop.write(PAGE, "# Mine\n\nEdited.\n").open();
  await expect(memory.backup(file, { recipient })).rejects.toThrow(/cannot be decrypted/);
  await memory.backup(file, { recipient, identity: laptop.at("key.txt") });
  await memory.backup(file, { recipient });
});

test("another page of the same name is no edit", async () => {
  const { file } = await backedUp();
  const laptop = temporaryHome().write(PAGE, "# Also mine\n");
  await (await laptop.open()).backup(file, { restore: true });
  await expectRefusal(laptop, file, {}, /1 wiki page, such as topics\/mine\.md/);
});

test("lines that were archived anew, in other frames, are no loss", async () => {
  const session = claude("one").turn("First");
  const home = temporaryHome(session);
  const memory = await home.refreshed();
  home.save(session.turn("Second"));
  await memory.backup(home.at("backup"));
  await expect((await temporaryHome(session).open()).backup(home.at("backup"))).resolves.toMatchObject({
    action: "backup",
  });
});

test("a damaged backup is replaced only by the data folder that wrote it", async () => {
  const { memory, file } = await backedUp();
  writeFileSync(file, readFileSync(file).subarray(0, 300));
  await expect((await temporaryHome().open()).backup(file)).rejects.toThrow(/is damaged/);
  await expect(memory.backup(file)).resolves.toMatchObject({ action: "backup" });
});

test("a backup without a receipt is known by its audit event", async () => {
  const { home, memory, file } = await backedUp({ recipient });
  const log = fileIn(home.data, "audit.jsonl");
  writeFileSync(log, readFileSync(log, "utf8").replace(/,?"bytes":\d+/, ""));
  home.remove(".backtrail/state/backups");
  await expect(memory.backup(file, { recipient })).resolves.toMatchObject({ encrypted: true });
});
