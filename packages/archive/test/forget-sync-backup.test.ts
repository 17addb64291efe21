import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { createRedactor } from "@backtrail/redact";
import { listFiles } from "@backtrail/schema/files";
import { appendEvent, readEvents, Tombstones } from "@backtrail/schema/log";
import { temporaryFolder } from "@backtrail/testing/temporary";
import { expect, test } from "vitest";
import { pack } from "../src/backup/container.js";
import { backup, restoreBackup } from "../src/backup/index.js";
import { logChunks, readLog } from "../src/folder/logs.js";
import { replaceLog } from "../src/folder/replace-log.js";
import { givenTexts, planForget, redact } from "../src/forget/index.js";
import { Archive, framesOf, openDataFolder } from "../src/index.js";
import { sync } from "../src/sync/index.js";
import { verifyArchive } from "../src/verify.js";

/** A data folder with a session of one line for each entry. */
async function folderWith(sessions = {}) {
  const folder = await openDataFolder(temporaryFolder());
  const archive = new Archive(folder.paths.archive);
  for (const [sessionId, text] of Object.entries(sessions)) {
    const session = { provider: "notes", sessionId };
    const appender = archive.appender(archive.fileFor("m1", session, "main"), 0);
    appender.describe({
      type: "stream",
      ...session,
      role: "main",
      format: "lines",
      sourcePath: "/n",
      origin: null,
    });
    const bytes = Buffer.from(JSON.stringify({ text }));
    const batch = { lines: [bytes], cursor: { offset: bytes.length, line: 1, check: "" }, restarted: false };
    const [{ content, line, sourceBytes, cursor }] = framesOf(
      { format: "lines", lines: () => [batch] },
      null,
      createRedactor(),
    );
    appender.append({ generation: 0, modifiedAt: 1, redaction: "1", line, sourceBytes, cursor }, content);
    appender.close();
  }
  return folder;
}

function textsIn(root) {
  const archive = new Archive(join(root, "archive"));
  const frames = [...archive.sessions()].flatMap((session) =>
    archive.files(session).flatMap(({ file }) => [...archive.read(file)]),
  );
  return frames.flatMap((frame) => (frame.type === "data" ? JSON.parse(frame.content()).text : []));
}

test("a sync brings each folder the other's sessions, and a second one moves nothing", async () => {
  const [a, b, shared] = [
    await folderWith({ s1: "walrus" }),
    await folderWith({ s2: "heron" }),
    temporaryFolder(),
  ];
  for (const folder of [a, b, a]) await sync(folder, shared);
  for (const { paths } of [a, b]) expect(textsIn(paths.data)).toEqual(["walrus", "heron"]);
  expect(await sync(b, shared)).toMatchObject({ sent: 0, received: 0, removed: 0 });
});

test.each([
  { name: "session", request: { sessions: ["s1"] }, left: ["heron"] },
  {
    name: "text",
    request: { texts: givenTexts("plumquartz") },
    left: [`walrus ${Tombstones.MASK}`, "heron"],
  },
])(
  "a forgotten $name goes from every copy, and only once the plan is carried out",
  async ({ request, left }) => {
    const a = await folderWith({ s1: "walrus plumquartz", s2: "heron" });
    const [b, shared, file] = [await folderWith(), temporaryFolder(), join(temporaryFolder(), "backup")];
    await backup(a, file);
    for (const folder of [a, b]) await sync(folder, shared);

    const plan = await planForget(b, request);
    expect(plan.changes.files).toEqual(["archive/m1/notes/s1/main.bta"]);
    expect(textsIn(b.paths.data)).toEqual(["walrus plumquartz", "heron"]);
    await plan.carryOut();
    expect(await plan.remaining()).toEqual([]);
    for (const folder of [b, a]) await sync(folder, shared);
    await restoreBackup(a, file);
    for (const root of [a.paths.data, b.paths.data, shared]) expect(textsIn(root)).toEqual(left);
  },
);

test.each([
  {},
  { sessions: [] },
  { sessions: ["s1"], projects: ["p"] },
  { before: "9999-01-01" },
  { before: "soon" },
])("the request %j is refused", async (request) => {
  await expect(planForget(await folderWith({ s1: "walrus" }), request)).rejects.toMatchObject({
    code: "invalid_argument",
  });
});

test("the owner is told before a file is rewritten, and under its lock", async () => {
  const plain = await folderWith({ s1: "ticket AB-1234" });
  const seen = [];
  const owner = {
    ...plain.owner,
    async exclusively(_, work) {
      seen.push("lock");
      return work().finally(() => seen.push("unlock"));
    },
    discard: async () => seen.push(...textsIn(plain.paths.data)),
    refresh: async () => seen.push("refresh") && [],
  };
  await redact({ ...plain, owner, config: { ...plain.config, redaction: { patterns: ["AB-\\d+"] } } });
  expect(seen).toEqual(["lock", "ticket AB-1234", "unlock", "refresh"]);
  expect(textsIn(plain.paths.data)).toEqual([expect.stringMatching(/^ticket \[REDACTED/)]);
});

test("a folder that Backtrail indexes is not changed behind its back", async () => {
  const folder = await folderWith({ s1: "walrus" });
  mkdirSync(join(folder.paths.data, "index"));
  const shared = join(temporaryFolder(), "shared");
  for (const change of [
    () => planForget(folder, { sessions: ["s1"] }),
    () => sync(folder, shared),
    () => redact(folder),
  ])
    await expect(change()).rejects.toThrow(/@backtrail\/memory/);
  expect(existsSync(shared)).toBe(false);
});

test("without a keeper of the wiki, a backup's pages are neither restored nor written over", async () => {
  const [folder, file] = [await folderWith(), join(temporaryFolder(), "backup")];
  writeFileSync(file, await buffer(pack([{ name: "wiki/mine.md", bytes: Buffer.from("# Mine\n") }])));
  expect((await restoreBackup(folder, file)).warnings).toEqual([
    expect.stringContaining("wiki was left out"),
  ]);
  expect(existsSync(join(folder.paths.data, "wiki"))).toBe(false);
  await expect(backup(folder, file)).rejects.toThrow(/lacks: a wiki/);
});

test("a restore mends the file that a check finds damaged", async () => {
  const [folder, file] = [await folderWith({ s1: "walrus" }), join(temporaryFolder(), "backup")];
  await backup(folder, file);
  const path = join(folder.paths.archive, "m1/notes/s1/main.bta");
  writeFileSync(path, readFileSync(path, "latin1").replace("walrus", "walnut"), "latin1");
  expect((await verifyArchive(folder)).damaged).toEqual([path]);
  await restoreBackup(folder, file);
  expect((await verifyArchive(folder)).damaged).toEqual([]);
  expect(textsIn(folder.paths.data)).toEqual(["walrus"]);
});

test("a log that is being replaced keeps what a hook appends meanwhile", async () => {
  const { env, paths } = await folderWith();
  await appendEvent({ type: "custom_note", summary: "old" }, { env });
  const [log] = listFiles(join(paths.data, "events")).files;
  const path = join(paths.data, "events", log);
  await replaceLog(path, String, async (to) => {
    await appendEvent({ type: "custom_note", summary: "during" }, { env });
    return logChunks({ revision: 1, lines: readLog(path, { to }).lines });
  });
  const summaries = [];
  for await (const { summary } of readEvents({ env })) summaries.push(summary);
  expect(summaries).toEqual(["old", "during"]);
});
