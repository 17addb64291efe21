import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { appendEvent } from "@backtrail/schema/log";
import { fileIn, filesWith, hashesOf, idsOf, twoMachines } from "@backtrail/testing/data-folder";
import { filesIn, temporaryHome } from "@backtrail/testing/home";
import { onHost, temporaryHosts } from "@backtrail/testing/hosts";
import { find, promptsOf } from "@backtrail/testing/results";
import { claude } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

const SECRET = "plumquartz";
const archiveOf = (folder: string) => filesIn(join(folder, "archive"));
const note = (home, summary: string, fields = {}) =>
  appendEvent({ type: "custom_note", summary, ...fields }, { env: home.env });
const machineFile = (home) => JSON.parse(readFileSync(join(home.data, "machine.json"), "utf8"));

/** Leaves what the first release left after a new host name: a new id, under which all is archived once more. */
async function archiveAgain(memory, home, id: string) {
  const { earlier = [], version, ...before } = machineFile(home);
  renameSync(join(home.data, "archive"), home.at("aside"));
  home.write(".backtrail/machine.json", { version, id, label: before.label, earlier: [...earlier, before] });
  await memory.indexRebuild();
  cpSync(home.at("aside"), join(home.data, "archive"), { recursive: true });
  home.remove("aside");
}

test("a renamed machine archives nothing again, and its hits bear its new name", async () => {
  const home = temporaryHome(claude("s1").turn("walrus"));
  const memory = await home.open();
  await onHost("office", () => memory.index());
  const before = hashesOf(join(home.data, "archive"));
  await onHost("cafe", async () => {
    expect(await find(memory, "walrus")).toMatchObject([{ machine: "cafe" }]);
    await memory.indexRebuild();
  });
  expect(hashesOf(join(home.data, "archive"))).toEqual(before);
});

test("a copy of the data folder reads its own event logs, and never the original's", async () => {
  const home = temporaryHome(claude("s1").turn("walrus"));
  await note(home, "heron before the copy");
  await (await home.refreshed()).close();
  cpSync(home.data, home.at("copy"), { recursive: true });
  await note(home, "heron after the copy");

  const copy = await home.refreshed({ env: { BACKTRAIL_HOME: home.at("copy") } });
  await copy.forget({ session: "s1" });
  expect(await copy.events({ type: "custom_note" })).toMatchObject([{ summary: "heron before the copy" }]);
});

test("a machine whose machine.json is damaged keeps each transcript once", async () => {
  const home = temporaryHome(claude("s1").turn("walrus"));
  const memory = await home.refreshed();
  home.write(".backtrail/machine.json", '{"version":1,"id');
  await memory.index();
  expect([archiveOf(home.data).length, await promptsOf(memory, "s1")]).toEqual([1, ["walrus"]]);
});

describe("copies under earlier ids", () => {
  test("are merged everywhere, and come back neither by a sync nor from a backup", async () => {
    const [grown, gone] = [claude("grown").turn("first"), claude("gone").turn("heron")];
    const { homeA, homeB, a, b, shared, syncAll } = await twoMachines([
      grown,
      gone,
      claude("same").turn("x"),
    ]);
    const backup = temporaryHome().at("old.backup");
    await syncAll();
    await a.backup(backup);
    const stale = temporaryHome().at("stale");
    cpSync(shared, stale, { recursive: true });
    homeA.remove(gone.path).save(grown.turn("second"));
    await archiveAgain(a, homeA, "second");
    await archiveAgain(a, homeA, "third");
    for (const folder of [shared, homeB.data])
      cpSync(join(homeA.data, "archive"), join(folder, "archive"), { recursive: true });
    expect(archiveOf(homeA.data)).toHaveLength(7);

    await a.index();
    const merged = archiveOf(homeA.data);
    await syncAll();
    await a.sync(stale);
    expect(await a.backup(backup, { restore: true })).toMatchObject({ changed: 0 });
    await b.backup(backup, { restore: true });
    expect(archiveOf(homeA.data)).toEqual(merged);
    for (const folder of [homeA.data, homeB.data, shared, stale]) expect(archiveOf(folder)).toHaveLength(3);
    expect(archiveOf(shared)).toEqual(merged);
    for (const memory of [a, b]) {
      expect([await promptsOf(memory, "grown"), await promptsOf(memory, "gone")]).toEqual([
        ["first", "second"],
        ["heron"],
      ]);
      expect(await memory.sync(shared)).toMatchObject({ sent: 0, received: 0 });
    }
  });

  test("are appended to under the present id, and not archived again", async () => {
    const session = claude("s1").turn("first");
    const home = temporaryHome(session);
    const memory = await home.refreshed();
    const { id, label } = machineFile(home);
    const before = readFileSync(fileIn(home.data, "main.bta"));
    home.write(".backtrail/machine.json", {
      version: 1,
      id: "second",
      label,
      earlier: [{ id, label: "old" }],
    });
    home.save(session.turn("second"));
    await memory.index();
    expect(readdirSync(join(home.data, "archive"))).toEqual(["second"]);
    expect(readFileSync(fileIn(home.data, "main.bta")).subarray(0, before.length)).toEqual(before);
    expect(await promptsOf(memory, "s1")).toEqual(["first", "second"]);
  });

  test("stay when they hold a turn that was rewound since", async () => {
    const session = claude("s1").turn("first").turn("rewound");
    const home = temporaryHome(session);
    const memory = await home.refreshed();
    session.records.length = 2;
    await archiveAgain(memory, home.save(session.turn("other").turn("last")), "second");
    await memory.index();
    expect((await promptsOf(memory, "s1")).sort()).toEqual(["first", "last", "other", "rewound"]);
  });

  test("bring back no secret that was redacted in the one that stayed", async () => {
    const { homeA, a, shared } = await twoMachines([claude("s1").turn("walrus ACME-111111")]);
    await a.sync(shared);
    await archiveAgain(a, homeA, "second");
    await a.index();
    const memory = await homeA.configure({ redaction: { patterns: ["ACME-\\d+"] } }).open();
    await memory.redact();
    await memory.sync(shared);
    for (const folder of [homeA.data, shared]) expect(filesWith(folder, "111111")).toEqual([]);
  });

  test("are sent once the copy that stood in for them has left the folder", async () => {
    const { homeA, a, b, shared } = await twoMachines([claude("s1").turn("walrus")]);
    await a.sync(shared);
    await archiveAgain(a, homeA, "second");
    await a.sync(shared);
    await a.sync(shared);
    renameSync(join(shared, "archive"), homeA.at("deleted"));
    await a.sync(shared);
    await b.sync(shared);
    expect(await idsOf(b)).toEqual(["s1"]);
  });
});

test.each([
  { how: "with another host name", names: ["old", "new"] },
  { how: "with the same host name", names: ["clone", "clone"] },
  { how: "that already has an id of its own", names: ["old", "new"], id: "second" },
])("a copied home $how converges with its original", async ({ names, id }) => {
  const hosts = temporaryHosts(...names);
  const shared = hosts.outside.at("shared");
  const sync = (machine: number) => hosts.on(machine, (memory) => memory.sync(shared));
  const start = () => claude("both").turn("common");
  await hosts.on(0, (_, home) => home.save(start(), claude("idle").turn("idle")));
  await sync(0);
  hosts.copy(0, 1);
  if (id) await hosts.on(1, (memory, home) => archiveAgain(memory, home, id));

  const sessions = [start(), start()];
  for (const round of [1, 2]) {
    for (const [machine, word] of ["walrus", "heron"].entries()) {
      sessions[machine].prompt(`${word}${round}`, { uuid: `${word}${round}` });
      await hosts.on(machine, async (_, home) => {
        home.save(sessions[machine], claude(word).turn(word));
        home.write(".backtrail/events/deploys.jsonl", [{ type: "custom_note", summary: `deployed ${word}` }]);
        await note(home, `noted ${word}${round}`);
      });
    }
    for (const machine of [0, 1, 0]) await sync(machine);
  }
  for (const machine of [1, 0]) {
    expect(await sync(machine)).toMatchObject({ sent: 0, received: 0 });
    await hosts.on(machine, async (memory, home) => {
      expect((await promptsOf(memory, "both")).sort()).toEqual([
        "common",
        "heron1",
        "heron2",
        "walrus1",
        "walrus2",
      ]);
      expect(await memory.events({ type: "custom_note" })).toHaveLength(6);
      expect(archiveOf(home.data)).toHaveLength(5);
    });
  }
  expect(archiveOf(shared)).toHaveLength(5);
});

test("a forgotten period spares a session that went on, also where only its start had arrived", async () => {
  const session = claude("s1").turn("first");
  const { homeA, a, b, syncAll } = await twoMachines([session]);
  await syncAll();
  homeA.save(session.at("2026-05-01").turn("later"));
  await a.forget({ before: "2026-04-01" });
  await syncAll();
  for (const memory of [a, b]) expect(await promptsOf(memory, "s1")).toEqual(["first", "later"]);
});

describe("an exclusion that is added later", () => {
  test.each([{ projects: ["hush"] }, { directories: ["/work/hush"] }])(
    "%o holds for all that is sent",
    async (exclude) => {
      const session = claude("s-hidden", { cwd: "/work/hush" }).turn(SECRET);
      const { homeA, a, b, shared } = await twoMachines([
        session,
        session.agent("sub").turn(SECRET),
        claude("open").turn("x"),
      ]);
      homeA.write(`${session.folder}/tool-results/out.txt`, SECRET);
      await a.refresh();
      await a.tag("s-hidden", [SECRET]);
      await a.export("s-hidden", { output: homeA.at("out.md") });
      await note(homeA, SECRET, { cwd: "/work/hush" });
      await note(homeA, SECRET, { session_id: "s-hidden" });
      await note(homeA, "Backed up", { type: "audit_backup", file: "/work/hush/history.backup" });
      await note(homeA, "egret", { cwd: "/work/shop" });
      homeA.write(".backtrail/events/deploys.jsonl", [
        { type: "custom_deploy", summary: SECRET, cwd: "/work/hush/api" },
        { type: "custom_deploy", summary: "stork" },
      ]);

      const memory = await homeA.configure({ exclude }).open();
      await memory.sync(shared);
      for (const text of [SECRET, "hush", "s-hidden"]) expect(filesWith(shared, text), text).toEqual([]);
      expect(await memory.sync(shared)).toMatchObject({ sent: 0, received: 0 });
      await b.sync(shared);
      expect([await idsOf(b), (await find(b, "egret stork")).length]).toEqual([["open"], 2]);

      await (await homeA.configure({}).open()).sync(shared);
      await b.sync(shared);
      expect(await b.sessions({ tag: SECRET })).toMatchObject([{ sessionId: "s-hidden" }]);
    },
  );

  test("takes no events in, and takes none from the other machines", async () => {
    const { homeA, homeB, a, shared } = await twoMachines();
    await note(homeA, SECRET, { cwd: "/work/hush" });
    await a.sync(shared);
    const before = filesWith(shared, SECRET);
    await (await homeB.configure({ exclude: { projects: ["hush"] } }).open()).sync(shared);
    expect([filesWith(homeB.data, SECRET), filesWith(shared, SECRET)]).toEqual([[], before]);
  });
});

test("a line that another program adds to this machine's log is masked before it is sent", async () => {
  const { homeA, a, shared } = await twoMachines();
  await note(homeA, "egret");
  const line = { type: "custom_deploy", summary: "walrus DB_PASSWORD=hunter2x9" };
  homeA.write(`.backtrail/events/${machineFile(homeA).id}/deploys.jsonl`, [line]);
  await a.sync(shared);
  expect([filesWith(shared, "walrus").length, filesWith(shared, "hunter2x9")]).toEqual([1, []]);
  expect(await a.events({ type: "custom_deploy" })).toHaveLength(1);
});

describe("in the shared folder", () => {
  async function filled() {
    const machines = await twoMachines([claude("a1").turn(`walrus ${SECRET}`)]);
    await note(machines.homeA, `egret ${SECRET}`);
    await note(machines.homeA, "stork");
    await machines.a.sync(machines.shared);
    const log = filesIn(machines.shared).find((name) => /-\d\d\.jsonl$/.test(name));
    return { ...machines, files: [fileIn(machines.shared, "main.bta"), join(machines.shared, log)] };
  }

  test.each([" (conflicted copy 2026-03-01)", " 2", ".sync-conflict-20260301-100000-ABCDEFG", "-laptop"])(
    "a conflict copy that ends in %j is read, and cleaned after a forget",
    async (ending) => {
      const { b, shared, files } = await filled();
      for (const path of files) renameSync(path, path.replace(/\.\w+$/, `${ending}$&`));
      await b.sync(shared);
      expect(await find(b, "walrus egret")).toHaveLength(2);
      await b.forget({ text: SECRET });
      await b.sync(shared);
      expect(filesWith(shared, SECRET)).toEqual([]);
      await b.forget({ session: "a1" });
      await b.sync(shared);
      expect(filesWith(shared, "walrus")).toEqual([]);
      expect(await b.sync(shared)).toMatchObject({ sent: 0, received: 0 });
    },
  );

  test("a conflict copy of the tombstones is carried out", async () => {
    const { a, b, shared } = await filled();
    await b.sync(shared);
    await a.forget({ session: "a1" });
    await a.sync(shared);
    const path = fileIn(shared, "tombstones.jsonl");
    renameSync(path, join(dirname(path), "tombstones.sync-conflict-20260301-100000-ABCDEFG.jsonl"));
    await b.sync(shared);
    expect(await idsOf(b)).toEqual([]);
  });

  test("a half-copied file does not keep what was forgotten", async () => {
    const { a, b, shared, files } = await filled();
    await b.sync(shared);
    for (const path of files) truncateSync(path, readFileSync(path).length - 2);
    await b.forget({ text: SECRET });
    expect(await b.sync(shared)).toMatchObject({ waiting: [] });
    expect(filesWith(shared, SECRET)).toEqual([]);
    expect(await find(a, "walrus egret stork")).toHaveLength(3);
  });

  test("mending a damaged log keeps the lines that only it has", async () => {
    const { homeA, a, shared, files } = await filled();
    writeFileSync(files[1], `}{\n${readFileSync(files[1])}`);
    truncateSync(files[1].replace(shared, homeA.data), 0);
    expect((await a.sync(shared)).mended).toHaveLength(1);
    expect([existsSync(files[1]), (await find(a, "egret stork")).length]).toEqual([true, 2]);
  });
});
