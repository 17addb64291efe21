import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  BIN,
  claude,
  cli,
  Home,
  json,
  launch,
  outcome,
  printed,
  temporaryHome,
} from "@backtrail/testing/cli";
import { afterAll, expect, test } from "vitest";

const home = new Home().copyCorpus("claude-code");
afterAll(() => home.dispose());

test("a copy of the built folder draws a PNG and writes HTML with only SQLite installed beside it", async () => {
  cpSync(dirname(BIN), home.at("copy"), { recursive: true });
  mkdirSync(home.at("node_modules"));
  symlinkSync(
    join(BIN, "../../../../node_modules/@photostructure"),
    home.at("node_modules/@photostructure"),
    "junction",
  );
  for (const args of [
    ["tree", "799eac47", "--format", "png"],
    ["export", "799eac47", "--output", "fork.html"],
  ])
    expect(await outcome(launch(home, process.execPath, [home.at("copy/bin.js"), ...args]))).toMatchObject({
      status: 0,
    });
  expect(readFileSync(home.at("tree-799eac47.png")).toString("latin1", 1, 4)).toBe("PNG");
  expect(readFileSync(home.at("fork.html"), "utf8")).toContain("dugongfork");
}, 60_000);

test("diff prints the shared start once, and the last test", async () => {
  const text = await printed(home, "diff", "f30b7a7f", "799eac47");
  expect(text.match(/zebrafinch/g)).toHaveLength(1);
  expect(text).toMatch(
    /Shared start.*failed: sh scripts\/fail.sh.*Only in f30b7a7f.*okapiparent.*Only in 799eac47.*dugongfork/s,
  );
});

test("resume prints nothing but the command, and warns elsewhere", async () => {
  const { stdout, stderr } = await cli(temporaryHome(claude("one", { cwd: "shop" }).turn("Hi")), [
    "resume",
    "one",
  ]);
  expect([stdout, stderr]).toEqual(["claude --resume one\n", expect.stringContaining("no usable directory")]);
});

test("a printed export loses no character, and can be imported and restored", async () => {
  const session = claude("one").turn("Turn \u202e around \x9b and \x1b[31m");
  const other = temporaryHome().write(
    "one.json",
    await printed(temporaryHome(session), "export", "one", "--format", "json"),
  );
  expect(await printed(other, "import", "session", "one.json")).toContain(
    "Session one was imported (1 file).",
  );
  expect(await printed(other, "restore", "one")).toMatch(/0 masks.*Resume it: .*claude --resume one/s);
  const { files } = await json(other, "restore", "one");
  expect(JSON.parse(readFileSync(files[0].path, "utf8").split("\n")[0])).toEqual(session.records[0]);
});

test.skipIf(process.platform === "win32")(
  "an export that finds no room leaves the earlier one whole",
  async () => {
    const home = temporaryHome(claude("short").turn("Hi"), claude("long").turn("walrus ".repeat(300_000)));
    await cli(home, ["export", "short", "--output", "out.md"]);
    const before = readFileSync(home.at("out.md"), "utf8");
    const command = [process.execPath, BIN, "export", "long", "--no-refresh", "--output", "out.md"];
    const { stderr } = await outcome(
      launch(home, "/bin/sh", ["-c", 'ulimit -f 1000; exec "$@"', "sh", ...command]),
    );
    expect(stderr).toContain("out.md cannot be written");
    expect(readFileSync(home.at("out.md"), "utf8")).toBe(before);
    expect(readdirSync(home.path).filter((name) => name.startsWith("out"))).toEqual(["out.md"]);
  },
);
