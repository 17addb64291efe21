import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { memoryOf, temporaryHome } from "@backtrail/testing/home";
import { sessionsWith } from "@backtrail/testing/results";
import { claude, codex } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const projectIdsOf = async (memory) => new Set((await memory.sessions()).map(({ projectId }) => projectId));

test("two directories that share a folder name in Claude Code are two projects", async () => {
  const spaced = claude("spaced", { cwd: "/p/Open Source/app" }).turn("aardvark");
  const dashed = claude("dashed", { cwd: "/p/Open-Source/app" }).turn("aardvark");
  const memory = await memoryOf(spaced, dashed);
  expect(await projectIdsOf(memory)).toEqual(new Set(["/p/Open Source/app", "/p/Open-Source/app"]));
  expect(await sessionsWith(memory, "aardvark", { cwd: "/p/Open Source" })).toEqual(["spaced"]);
  expect(await sessionsWith(memory, "aardvark", { project: "/p/Open-Source/app" })).toEqual(["dashed"]);
});

test("a Windows directory is one project however it is spelled", async () => {
  const memory = await memoryOf(
    claude("s1", { cwd: "c:\\Users\\x\\my-app" }).turn("aardvark"),
    codex("s2", { cwd: "C:\\Users\\x\\my-app\\" }).turn("aardvark"),
  );
  expect(await projectIdsOf(memory)).toEqual(new Set(["C:/Users/x/my-app"]));
  for (const filter of [{ project: "my-app" }, { cwd: "C:\\Users\\x" }, { cwd: "c:/Users/x/my-app" }])
    expect(await sessionsWith(memory, "aardvark", filter)).toEqual(["s1", "s2"]);
});

test("a worktree belongs to its repository, also once it is gone and the index is rebuilt", async () => {
  const home = temporaryHome();
  const [shop, worktree] = [home.at("shop"), home.at("fix-1")];
  const git = (...values: string[]) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...values], {
      cwd: shop,
      env: { ...home.env, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" },
      stdio: "pipe",
    });
  mkdirSync(shop);
  git("init");
  git("commit", "--allow-empty", "-m", "Start");
  git("worktree", "add", worktree);
  home.save(
    claude("s1", { cwd: shop }).turn("aardvark"),
    codex("s2", { cwd: worktree, branch: "fix-1" }).turn("aardvark"),
  );
  const memory = await home.refreshed();

  git("worktree", "remove", worktree);
  await memory.indexRebuild();
  expect((await projectIdsOf(memory)).size).toBe(1);
  expect(await sessionsWith(memory, "aardvark", { project: "shop" })).toEqual(["s1", "s2"]);
  expect(await sessionsWith(memory, "aardvark", { cwd: worktree })).toEqual(["s2"]);
  expect(await sessionsWith(memory, "aardvark", { branch: "fix-1" })).toEqual(["s2"]);
});
