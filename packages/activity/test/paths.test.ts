import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { normalizeDirectory } from "@backtrail/schema/log";
import { expect, onTestFinished, test } from "vitest";
import { callsByProject, projectPaths } from "../src/index.js";

test.each([
  ["/work/shop.worktrees/cart/src/a.ts", "src/a.ts"],
  ["/work/shop-worktrees/cart/src/a.ts", "src/a.ts"],
  ["/home/me/.codex/worktrees/1a2b/shop/src/a.ts", "src/a.ts"],
  ["/work/blog.worktrees/cart/src/a.ts", "/work/blog.worktrees/cart/src/a.ts"],
  ["/work/shop-admin/src/a.ts", "/work/shop-admin/src/a.ts"],
])("with its folder gone, %s is named %s", (path, name) => {
  expect(projectPaths("/work/shop", "/work/shop")(path)).toBe(name);
});

test("git tells a worktree from another repository, wherever they lie", () => {
  const top = normalizeDirectory(realpathSync.native(mkdtempSync(join(tmpdir(), "paths-"))));
  onTestFinished(() => rmSync(top, { recursive: true, force: true }));
  const env = { PATH: process.env.PATH, HOME: top };
  const git = (line: string) => execFileSync("git", line.split(" "), { cwd: top, env, stdio: "ignore" });
  for (const name of ["shop", "blog", "shop/vendor"]) git(`init ${name}`);
  git("-C shop -c user.name=a -c user.email=a@example.com commit --allow-empty -m Start");
  git("-C shop worktree add ../cart");
  const root = `${top}/shop`;
  expect(["../cart/src/a.ts", "../blog/a.ts"].map(projectPaths(root, root))).toEqual([
    "src/a.ts",
    `${top}/blog/a.ts`,
  ]);
  const calls = ["../cart", "..", "../blog", "vendor"].map((folder) => `git -C ${folder} push`);
  expect(callsByProject({ command: calls.join("; "), directory: root }, { cwd: root, root })).toEqual({
    own: calls.slice(0, 2),
    elsewhere: calls.slice(2),
  });
});
