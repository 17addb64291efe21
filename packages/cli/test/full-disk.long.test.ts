import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { BIN, claude, launch, outcome, temporaryHome } from "@backtrail/testing/cli";
import { noise } from "@backtrail/testing/secrets";
import { describe, expect, onTestFinished, test } from "vitest";

const env = { PATH: process.env.PATH };
const DISK_BYTES = 4 * 2 ** 20;
const MOUNT = [
  "-rm",
  "sh",
  "-c",
  `mount -t tmpfs -o size=${DISK_BYTES} disk "$0" && echo mounted && exec cat`,
];
const canMount = spawnSync("unshare", [...MOUNT, tmpdir()], { env, input: "" }).status === 0;
const FULL = /The disk that holds .* is full/;

/** A home whose data folder is a small disk of its own, which only the commands run here can see. */
async function homeOnSmallDisk(...transcripts) {
  const home = temporaryHome(...transcripts);
  mkdirSync(home.data);
  const holder = spawn("unshare", [...MOUNT, home.data], { env });
  onTestFinished(() => void holder.stdin.end());
  await once(holder.stdout, "data");
  const filler = `/proc/${holder.pid}/root${home.data}/filler`;
  const enter = ["-t", `${holder.pid}`, "-U", "-m", "--preserve-credentials", process.execPath, BIN];
  return {
    home,
    run: (...args) => outcome(launch(home, "nsenter", [...enter, ...args], { env })),
    /** Takes all the room but this much. */
    fill(spare = 0) {
      expect(() => writeFileSync(filler, Buffer.alloc(DISK_BYTES + 1))).toThrow("ENOSPC");
      truncateSync(filler, Math.max(statSync(filler).size - spare, 0));
    },
    free: () => rmSync(filler),
  };
}

describe.skipIf(!canMount)("on a full disk", () => {
  test("reading answers from what is indexed and says so, writing fails with the cause, and nothing is lost", async () => {
    const first = claude("first").turn("Feed the wombat", "We decided to feed the wombat at noon.");
    const { home, run, fill, free } = await homeOnSmallDisk(first);
    expect((await run("graph", "search", "wombat")).status).toBe(0);
    home.save(claude("second").turn("Walk the wombat"));
    fill();
    for (const reading of [
      "search wombat",
      "context first",
      "graph search wombat",
      "why backtrail://first/turn/0",
    ]) {
      expect(await run(...reading.split(" ")), reading).toMatchObject({
        status: 0,
        stdout: expect.stringContaining("wombat"),
        stderr: expect.stringMatching(FULL),
      });
    }
    for (const writing of ["index", "index rebuild", "forget --text wombat --yes"]) {
      const { status, stdout } = await run(...writing.split(" "), "--json");
      expect([status, JSON.parse(stdout).code], writing).toEqual([1, "disk_full"]);
    }
    for (const writing of ["tag first kept", "wiki build"]) {
      const { status, stderr } = await run(...writing.split(" "));
      expect([status, stderr], writing).toEqual([1, expect.stringMatching(/is full|no space left/)]);
    }
    free();
    home.remove(first.path);
    expect(JSON.parse((await run("search", "wombat", "--json")).stdout)).toMatchObject({
      totalHits: 3,
      coverage: { skipped: {}, notices: [] },
    });
  });

  test("a first index that runs out of room again and again ends as a clean one does", async () => {
    const sessions = ["a", "b", "c"].map((id) =>
      claude(id)
        .prompt(`wombat ${id}`)
        .run("cat log", noise(150_000, "abcdefghijklmnop     ", id)),
    );
    const { home, run, fill, free } = await homeOnSmallDisk(...sessions);
    for (const spare of [0, 60_000, 250_000, 100_000, 100_000]) {
      fill(spare);
      const { status, stderr } = await run("index");
      expect([status, stderr], `${spare} bytes to spare`).toEqual([1, expect.stringMatching(FULL)]);
      free();
    }
    expect(await run("index")).toMatchObject({ status: 0 });
    const clean = await (await home.afresh()).search("wombat");
    home.remove(".claude");
    expect(await run("index", "rebuild")).toMatchObject({ status: 0 });
    const found = JSON.parse((await run("search", "wombat", "--json")).stdout);
    const refsOf = ({ results }) => results.flatMap(({ hits }) => hits.map(({ ref }) => ref)).sort();
    expect(refsOf(found)).toHaveLength(3);
    expect([refsOf(found), found.coverage]).toEqual([refsOf(clean), clean.coverage]);
  });
});
