import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { ArchiveFile } from "@backtrail/archive";
import { appendEvent } from "@backtrail/schema/log";
import {
  fileIn,
  filesWith,
  hashesOf,
  idsOf,
  MASK,
  truthOf,
  twoMachines,
} from "@backtrail/testing/data-folder";
import { filesIn, temporaryHome } from "@backtrail/testing/home";
import { find, promptsOf, sessionsWith } from "@backtrail/testing/results";
import { claude, codex } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

const SECRET = "plumquartz";
const note = (home, summary: string) => appendEvent({ type: "custom_note", summary }, { env: home.env });
const change = (path: string, edit: (bytes: Buffer) => Buffer | string) =>
  writeFileSync(path, edit(readFileSync(path)));

test("exchanges sessions, events and tags, and a second run changes nothing", async () => {
  const session = claude("a1").turn("walrus");
  const { homeA, homeB, a, b, shared, syncAll } = await twoMachines([session], [codex("b1").turn("heron")]);
  await note(homeA, "egret");
  await a.refresh();
  await a.tag("a1", ["keep"]);
  await syncAll();
  expect([await idsOf(a), await idsOf(b)]).toEqual([
    ["a1", "b1"],
    ["a1", "b1"],
  ]);
  expect(await find(b, "egret")).toHaveLength(1);
  expect(await b.sessions({ tag: "keep" })).toMatchObject([{ sessionId: "a1" }]);
  expect(await b.events({ type: "audit_sync" })).toHaveLength(2);

  await b.sync(shared);
  const everything = () => hashesOf(shared, ...truthOf(homeA), ...truthOf(homeB));
  const before = everything();
  await syncAll();
  homeB.remove(".backtrail/state/sync");
  expect(await b.sync(shared)).toMatchObject({ sent: 0, received: 0, waiting: [], ignored: [] });
  expect(everything()).toEqual(before);

  homeA.save(session.turn("more"));
  await syncAll();
  expect(await promptsOf(b, "a1")).toEqual(["walrus", "more"]);
});

test("hits name their machine, and one repository under two names is one project", async () => {
  const clone = (id: string, cwd: string) =>
    codex(id, { cwd }, { git: { repository_url: "git@example.com:acme/shop.git" } });
  const { homeA, a, b, shared } = await twoMachines(
    [clone("a1", "/a/shop").turn("walrus")],
    [clone("b1", "/b/shop-clone").turn("walrus too")],
  );
  await note(homeA, "egret");
  await a.sync(shared);
  writeFileSync(fileIn(shared, "/machine.json"), '{"version":1,"label":"laptop"}\n');
  await b.sync(shared);
  const machines = (await find(b, "walrus")).map(({ sessionId, machine }) => [
    sessionId,
    machine === "laptop",
  ]);
  expect(machines.sort()).toEqual([
    ["a1", true],
    ["b1", false],
  ]);
  expect(await find(b, "egret")).toMatchObject([{ machine: "laptop" }]);
  for (const project of ["shop", "shop-clone"])
    expect(await sessionsWith(b, "walrus", { project })).toEqual(["a1", "b1"]);
});

test("another program's log travels masked, and stays its own", async () => {
  const { homeA, homeB, a, b, shared, syncAll } = await twoMachines();
  const line = (summary: string) => [{ type: "custom_deploy", summary }];
  homeA.write(".backtrail/events/deploys.jsonl", line("walrus DB_PASSWORD=hunter2x9"));
  homeB.write(".backtrail/events/deploys.jsonl", line("heron"));
  await syncAll();
  for (const memory of [a, b]) expect(await memory.events({ type: "custom_deploy" })).toHaveLength(2);
  expect(filesWith(shared, "hunter2x9")).toEqual([]);
  expect(readFileSync(join(homeA.data, "events/deploys.jsonl"), "utf8")).not.toContain("heron");
});

test("neither sends nor takes excluded sessions, and does not fetch expired ones again", async () => {
  const recent = (id: string, cwd: string) => claude(id, { cwd, at: Date.now() }).turn("x");
  const { homeB, a, shared } = await twoMachines([
    claude("old", { at: "2020-01-01" }).turn("x"),
    recent("hidden", "/work/secret"),
    recent("new", "/work/shop"),
  ]);
  await a.sync(shared);
  await homeB.save(recent("mine", "/work/secret")).refreshed();
  const b = await homeB.configure({ archive: { maxAgeDays: 30 }, exclude: { projects: ["secret"] } }).open();
  expect(await b.sync(shared)).toMatchObject({ sent: 0, received: 2 });
  expect(await b.sync(shared)).toMatchObject({ sent: 0, received: 0 });
  expect(await idsOf(b)).toEqual(["new"]);
});

describe("what is forgotten", () => {
  test("after a sync and a rebuild, no folder holds a text, and its neighbours are found", async () => {
    const growing = codex("b1").turn(`heron ${SECRET}`);
    const { homeA, homeB, a, b, shared, syncAll } = await twoMachines(
      [claude("a1").turn(`walrus ${SECRET}`)],
      [growing],
    );
    await note(homeB, `egret ${SECRET}`);
    await syncAll();
    const stale = temporaryHome().at("stale");
    cpSync(shared, stale, { recursive: true });
    await a.forget({ text: SECRET });
    // The other machine goes on meanwhile, and its client then deletes the transcript.
    homeB.save(growing.turn(`bittern ${SECRET}`));
    await note(homeB, `stork ${SECRET}`);
    await b.sync(shared);
    homeB.remove(".codex");

    await a.sync(shared);
    expect(filesWith(shared, SECRET)).toEqual([]);
    expect(await b.sync(shared)).toMatchObject({ forgets: 1 });
    await a.sync(stale);
    for (const memory of [a, b]) {
      await memory.indexRebuild();
      for (const word of ["walrus", "heron", "egret", "bittern", "stork"])
        expect(await find(memory, word), word).toHaveLength(1);
      expect(await promptsOf(memory, "b1")).toEqual([`heron ${MASK}`, `bittern ${MASK}`]);
    }
    for (const folder of [homeA.data, homeB.data, shared, stale])
      expect(filesWith(folder, SECRET)).toEqual([]);
    await syncAll();
    expect([await b.sync(shared), await a.sync(shared)]).toMatchObject([
      { sent: 0, received: 0 },
      { sent: 0, received: 0 },
    ]);
  });

  test("a session goes from the other machine, and from a fork that only it has", async () => {
    const parent = claude("parent").turn(SECRET);
    const { homeA, homeB, a, b, shared, syncAll } = await twoMachines([parent]);
    await syncAll();
    await homeB.save(parent.fork("fork").turn("mine")).refreshed();
    await a.forget({ session: "parent" });
    await syncAll();
    for (const memory of [a, b])
      expect([await idsOf(memory), await promptsOf(memory, "fork")]).toEqual([["fork"], [MASK, "mine"]]);
    for (const folder of [homeA.data, homeB.data, shared]) expect(filesWith(folder, SECRET)).toEqual([]);
  });

  test("a project goes with the sessions that the forgetting machine never saw", async () => {
    const { homeA, homeB, a, b, shared, syncAll } = await twoMachines(
      [claude("a1").turn(SECRET)],
      [claude("b1").turn(SECRET), claude("b2", { cwd: "/work/blog" }).turn("x")],
    );
    await b.sync(shared);
    await homeB.save(claude("b3").turn(SECRET)).refreshed();
    await a.forget({ project: "shop" });
    await syncAll();
    expect([await idsOf(a), await idsOf(b)]).toEqual([["b2"], ["b2"]]);
    for (const folder of [homeA.data, homeB.data, shared]) expect(filesWith(folder, SECRET)).toEqual([]);
  });

  test("two machines' redactions both hold", async () => {
    const { homeA, homeB, shared, syncAll } = await twoMachines([
      claude("a1").turn("walrus ACME-111111 CORP-222222"),
    ]);
    await note(homeA, "ACME-111111 CORP-222222");
    await syncAll();
    const a = await homeA.configure({ redaction: { patterns: ["ACME-\\d+"] } }).open();
    const b = await homeB.configure({ redaction: { patterns: ["CORP-\\d+"] } }).open();
    for (const memory of [a, b]) await memory.redact();
    for (const memory of [a, b, a, b]) await memory.sync(shared);
    for (const folder of [homeA.data, homeB.data, shared])
      expect([...filesWith(folder, "111111"), ...filesWith(folder, "222222")]).toEqual([]);
    expect(await sessionsWith(b, "walrus")).toEqual(["a1"]);
  });
});

describe("a shared folder in a bad state", () => {
  async function filled() {
    const machines = await twoMachines(
      [claude("a1").turn("walrus"), claude("a2").turn("heron")],
      [claude("b1").turn("stork")],
    );
    await note(machines.homeA, "egret");
    await machines.a.sync(machines.shared);
    await machines.b.refresh();
    const log = filesIn(machines.shared).find((name) => /\d\.jsonl$/.test(name));
    return { ...machines, file: fileIn(machines.shared, "a1/main.bta"), log: join(machines.shared, log) };
  }

  test.each([
    { name: "cut", spoil: (path) => truncateSync(path, readFileSync(path).length - 9) },
    { name: "empty", spoil: (path) => truncateSync(path, 0) },
    { name: "not yet filled in", spoil: (path) => change(path, (bytes) => bytes.fill(0, bytes.length - 30)) },
  ])("a file that is $name is left for next time", async ({ spoil }) => {
    const { b, shared, file, log } = await filled();
    const whole = [file, log].map((path) => readFileSync(path));
    [file, log].forEach(spoil);
    expect((await b.sync(shared)).waiting).toHaveLength(2);
    expect(await idsOf(b)).toEqual(["a2", "b1"]);
    for (const [at, path] of [file, log].entries()) writeFileSync(path, whole[at]);
    expect(await b.sync(shared)).toMatchObject({ received: 2, waiting: [] });
    expect(await find(b, "walrus egret")).toHaveLength(2);
  });

  const flip = (bytes: Buffer) => bytes.fill(bytes.at(-20) ^ 1, bytes.length - 20, bytes.length - 19);
  const described = (fields) => (bytes: Buffer) => {
    const [first, ...rest] = ArchiveFile.parse(bytes, "").frames;
    return new ArchiveFile(0, [
      ArchiveFile.streamFrame({ ...first.descriptor, ...fields }),
      ...rest,
    ]).encode();
  };
  test.each([
    { name: "a flipped bit", key: "file", spoil: flip },
    { name: "a garbled log", key: "log", spoil: (bytes) => `}{${bytes}` },
    { name: "a stream that claims another name", key: "file", spoil: described({ sessionId: "../../x" }) },
  ])("another machine's file with $name is left out until that machine mends it", async ({ key, spoil }) => {
    const setting = await filled();
    const { a, b, shared } = setting;
    change(setting[key], spoil);
    const damaged = [relative(shared, setting[key]).replaceAll(sep, "/")];
    expect(await b.sync(shared)).toMatchObject({ sent: 1, received: 2, damaged });
    expect(await b.sync(shared)).toMatchObject({ sent: 0, received: 0, damaged });
    expect(await find(b, "walrus egret")).toHaveLength(1);
    expect(await a.sync(shared)).toMatchObject({ mended: damaged, damaged: [] });
    expect(await b.sync(shared)).toMatchObject({ received: 1, damaged: [] });
    expect(await find(b, "walrus egret")).toHaveLength(2);
  });

  test.each([
    {
      name: "a damaged tombstone",
      code: "damaged_file",
      spoil: ({ log }) => writeFileSync(join(dirname(log), "tombstones.jsonl"), "}{\n"),
    },
    {
      name: "a newer archive file",
      code: "newer_format",
      spoil: ({ file }) => change(file, (bytes) => bytes.fill(2, 4, 5)),
    },
    {
      name: "a newer log",
      code: "newer_format",
      spoil: ({ log }) => change(log, (bytes) => `{"backtrail_log":2,"revision":0}\n${bytes}`),
    },
    {
      name: "a newer tombstone",
      code: "newer_format",
      spoil: ({ log }) => writeFileSync(join(dirname(log), "tombstones.jsonl"), '{"tombstone_version":4}\n'),
    },
    {
      name: "a newer folder",
      code: "newer_format",
      spoil: ({ shared }) => writeFileSync(join(shared, "backtrail-sync.json"), '{"version":2}'),
    },
  ])("$name is refused, and nothing changes", async ({ code, spoil }) => {
    const setting = await filled();
    const { homeB, b, shared } = setting;
    spoil(setting);
    const before = hashesOf(shared, ...truthOf(homeB));
    await expect(b.sync(shared)).rejects.toMatchObject({ code, message: expect.stringContaining(shared) });
    expect(hashesOf(shared, ...truthOf(homeB))).toEqual(before);
  });

  test("the machine that wrote a file mends it there, and is mended from there", async () => {
    const { homeA, a, shared, file } = await filled();
    const sound = readFileSync(file);
    change(file, flip);
    expect((await a.sync(shared)).mended).toHaveLength(1);
    expect(readFileSync(file)).toEqual(sound);
    change(fileIn(homeA.remove(".claude").data, "a1/main.bta"), flip);
    await a.sync(shared);
    expect(readFileSync(fileIn(homeA.data, "a1/main.bta"))).toEqual(sound);
  });

  test("a source that was archived anew costs nothing that the folder has", async () => {
    const session = claude("a1").turn("first").turn("second");
    const { homeA, a, b, syncAll } = await twoMachines([session]);
    await syncAll();
    session.records.length = 2;
    homeA.remove(".backtrail/archive").save(session.turn("other").turn("last"));
    await a.indexRebuild();
    await syncAll();
    for (const memory of [a, b])
      expect((await promptsOf(memory, "a1")).sort()).toEqual(["first", "last", "other", "second"]);
  });

  test.skipIf(process.platform === "win32")("links and crafted names lead nowhere", async () => {
    const { homeB, b, shared, file, log } = await filled();
    const outside = temporaryHome().write("private.jsonl", [{ type: "custom_note", summary: "outsider" }]);
    const { id } = JSON.parse(readFileSync(join(homeB.data, "machine.json"), "utf8"));
    symlinkSync(outside.path, join(shared, "archive", id));
    symlinkSync(outside.path, join(shared, "events", id));
    symlinkSync(outside.at("private.jsonl"), join(dirname(log), "2020-01.jsonl"));
    for (const name of ["x\\..\\..\\evil.bta", "main (conflicted copy).bta"])
      cpSync(file, join(dirname(file), name));
    const before = hashesOf(outside.path);
    const { ignored } = await b.sync(shared);
    expect(ignored).toEqual(
      expect.arrayContaining([
        `archive/${id}`,
        expect.stringContaining("evil"),
        expect.stringContaining("2020-01"),
      ]),
    );
    expect(hashesOf(outside.path)).toEqual(before);
    expect([
      filesWith(homeB.data, "outsider"),
      filesIn(homeB.path).filter((name) => /evil|conflict/.test(name)),
    ]).toEqual([[], []]);

    rmSync(join(shared, "events"), { recursive: true });
    symlinkSync(outside.path, join(shared, "events"));
    await expect(b.sync(shared)).rejects.toThrow(/is a link/);
  });

  test("the data folder, and a folder on a disk that is not there, are refused", async () => {
    const { homeA, homeB, b, shared } = await filled();
    mkdirSync(join(homeB.data, "inner"));
    for (const folder of [join(homeB.data, "inner"), homeA.data])
      await expect(b.sync(folder)).rejects.toMatchObject({ code: "invalid_argument" });
    await expect(b.sync(join(shared, "unmounted", "backtrail"))).rejects.toMatchObject({ code: "not_found" });
    expect(existsSync(join(shared, "unmounted"))).toBe(false);
  });
});
