import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { normalizeDirectory, projectOf } from "../src/log/index.js";
import { scratchHome } from "./scratch.js";

const REMOTE = "git@example.com:acme/shop.git";

afterEach(() => vi.unstubAllEnvs());

function repository(remote) {
  const { home } = scratchHome();
  vi.stubEnv("HOME", home);
  const root = join(home, "shop");
  mkdirSync(join(root, "src"), { recursive: true });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
      cwd: root,
      env: { HOME: home, PATH: process.env.PATH },
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  git("init");
  git("commit", "--allow-empty", "-m", "First");
  if (remote) git("remote", "add", "origin", remote);
  return {
    home,
    root,
    git,
    shop: { projectId: "example.com/acme/shop", project: "shop", root, resolved: true },
  };
}

test("subfolders, worktrees and links are one project", () => {
  const { home, root, git, shop } = repository();
  git("remote", "add", "fork", "https://example.com/ann/shop");
  git("remote", "add", "origin", REMOTE);
  git("worktree", "add", "../fix-1");
  symlinkSync(join(root, "src"), join(home, "link"));
  for (const directory of ["shop", "shop/src", "shop/deleted/deep", "fix-1", "link"]) {
    expect(projectOf(join(home, directory))).toEqual(shop);
  }
  rmSync(join(root, ".git/worktrees"), { recursive: true });
  expect(projectOf(join(home, "fix-1"))).toEqual(shop);
});

test("a removed worktree is placed by its hints or its path", () => {
  const { home, root, shop } = repository(REMOTE);
  expect(projectOf(join(home, "fix-1"), { repositoryRoot: root })).toEqual(shop);
  expect(projectOf(join(home, "fix-1"), { remote: REMOTE })).toMatchObject({
    projectId: shop.projectId,
    resolved: false,
  });
  rmSync(root, { recursive: true });
  expect(projectOf(`${root}/.claude/worktrees/fix/src`)).toEqual({
    ...shop,
    projectId: root,
    resolved: false,
  });
});

test("a deleted clone is not taken for the repository around it", () => {
  const { root } = repository(REMOTE);
  expect(projectOf(join(root, "lib"), { remote: "https://example.com/acme/lib" })).toMatchObject({
    projectId: "example.com/acme/lib",
    project: "lib",
  });
});

test("with no network remote the id is the root commit, and without git the directory", () => {
  const { home, root, git } = repository("/srv/git/shop.git");
  const first = git("rev-parse", "HEAD");
  git("commit", "--allow-empty", "-m", "Second");
  expect(projectOf(root).projectId).toBe(first);
  vi.stubEnv("PATH", home);
  expect(projectOf(root)).toMatchObject({ projectId: root, resolved: true });
});

test("the worktrees of a bare repository are named after it", () => {
  const { home, git } = repository();
  git("clone", "--bare", ".", "../store.git");
  git("-C", "../store.git", "worktree", "add", "../fix-1");
  expect(projectOf(join(home, "fix-1")).project).toBe("store");
});

test.each([
  REMOTE,
  "https://ann:p@ss@Example.com:8443/acme/shop.git/",
  "ssh://git@example.com:22/acme/shop",
  "example.com:/acme/shop",
])("the remote %s is example.com/acme/shop", (remote) => {
  expect(projectOf("/gone/shop", { remote }).projectId).toBe("example.com/acme/shop");
});

test("directories that a client encodes alike are two projects", () => {
  expect(projectOf("/p/Open Source/app").projectId).not.toBe(projectOf("/p/Open-Source/app").projectId);
});

test("a Windows directory is one project however it is spelt", () => {
  expect(projectOf("c:\\Users\\x\\my-app\\")).toEqual(projectOf("C:/Users/x/my-app"));
  expect(projectOf("c:\\Users\\x\\my-app").project).toBe("my-app");
});

test.each([
  ["/a//b/../c/", "/a/c"],
  ["/", "/"],
  ["c:\\", "C:/"],
  ["\\\\?\\c:\\a", "C:/a"],
  ["\\\\server\\share\\a\\", "//server/share/a"],
  ["/cafe\u0301", "/caf\u00e9"],
  ["/a\\b", "/a\\b"],
])("normalizeDirectory turns %j into %j", (path, want) => expect(normalizeDirectory(path)).toBe(want));
