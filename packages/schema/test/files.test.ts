import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { delimiter, join, relative } from "node:path";
import { temporaryFolder } from "@backtrail/testing/temporary";
import { asWindows, canEmulateWindows, holdOpen, underWindowsFileRules } from "@backtrail/testing/windows";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { findProgram, removeTree, writeAtomic, writeAtomicStream } from "../src/files/index.js";
import { childEnvironment, dataDirectory, homeDirectory } from "../src/log/index.js";

function folderWithFile() {
  const folder = temporaryFolder();
  const path = join(folder, "履歴.json");
  writeFileSync(path, "old", { mode: 0o644 });
  const left = () => readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  return { folder, path, left };
}

describe("an atomic write", () => {
  it("replaces a file by a private one", async () => {
    const { path, left } = folderWithFile();
    await writeAtomicStream(path, ["n", Buffer.from("ew")]);
    expect(left()).toEqual(["new"]);
    if (process.platform !== "win32") expect(statSync(path).mode & 0o777).toBe(0o600);
  });

  it("leaves the old file and no draft when its content fails", async () => {
    const { path, left } = folderWithFile();
    function* chunks() {
      yield "half";
      throw new Error("no space");
    }
    await expect(writeAtomicStream(path, chunks())).rejects.toThrow("no space");
    expect(left()).toEqual(["old"]);
  });

  it("lets timers run while a stream is written", async () => {
    const signal = AbortSignal.timeout(5);
    function* chunks() {
      for (let count = 0; count < 1e6; count++) yield signal.throwIfAborted() ?? "x";
    }
    await expect(writeAtomicStream(folderWithFile().path, chunks())).rejects.toThrow(/timeout/);
  });

  it("clears away the draft of a stream that was killed", async () => {
    const { path, left } = folderWithFile();
    writeFileSync(`${path}.${spawnSync(process.execPath, ["-v"]).pid}-0.draft`, "half");
    await writeAtomicStream(path, ["new"]);
    expect(left()).toEqual(["new"]);
  });

  it("never replaces a file when it is exclusive", () => {
    const { path, left } = folderWithFile();
    expect(() => writeAtomic(path, "new", { exclusive: true })).toThrow("EEXIST");
    expect(left()).toEqual(["old"]);
  });

  it.skipIf(!canEmulateWindows)("waits on Windows for a reader to close the file", async () => {
    const { path, left } = folderWithFile();
    const script = "fs.openSync(process.argv[1]); console.log('open'); setTimeout(() => {}, 100)";
    await once(spawn(process.execPath, ["-e", script, path]).stdout, "data");
    underWindowsFileRules();
    writeAtomic(path, "new");
    expect(left()).toEqual(["new"]);
  });

  it.skipIf(!canEmulateWindows)("gives up on Windows, and leaves no draft, when it stays open", () => {
    const { path, left } = folderWithFile();
    underWindowsFileRules();
    holdOpen(path);
    expect(() => writeAtomic(path, "new")).toThrow("EPERM");
    expect(left()).toEqual(["old"]);
  });
});

it("removes a folder, but not what a link in it leads to", () => {
  const [gone, kept] = [folderWithFile(), folderWithFile()];
  symlinkSync(kept.folder, join(gone.folder, "link"), "junction");
  removeTree(gone.folder);
  removeTree(gone.folder);
  expect([existsSync(gone.folder), kept.left()]).toEqual([false, ["old"]]);
});

it("finds a program only in the absolute folders of PATH", () => {
  const [checkout, system] = [temporaryFolder(), temporaryFolder()];
  for (const folder of [checkout, system]) writeFileSync(join(folder, "git.exe"), "", { mode: 0o755 });
  asWindows();
  const near = ["", ".", relative(process.cwd(), checkout)].filter((folder) => !folder.includes(":"));
  expect(findProgram("git", { Path: near.join(delimiter) })).toBeNull();
  expect(findProgram("git", { Path: [...near, `"${system}"`].join(delimiter) })).toBe(
    join(system, "git.exe"),
  );
});

describe("the home on Windows", () => {
  function windowsUser() {
    const env = { HOME: temporaryFolder(), USERPROFILE: temporaryFolder() };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
    asWindows();
    return env;
  }

  it("is the profile, whatever a shell sets HOME to", () => {
    const env = windowsUser();
    expect(homeDirectory(env)).toBe(env.USERPROFILE);
    expect(dataDirectory(env)).toBe(join(env.USERPROFILE, ".backtrail"));
  });

  it("is the HOME that a program gives, for its child processes too", () => {
    const [real, HOME] = [windowsUser(), temporaryFolder()];
    for (const env of [{ HOME }, { ...real, HOME }]) {
      expect(homeDirectory(env)).toBe(HOME);
      expect(childEnvironment(env).USERPROFILE).toBe(HOME);
    }
  });

  it("does not hide a data folder that was made under HOME", () => {
    const env = windowsUser();
    mkdirSync(join(env.HOME, ".backtrail"));
    expect(dataDirectory(env)).toBe(join(env.HOME, ".backtrail"));
  });
});
