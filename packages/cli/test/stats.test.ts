import { existsSync } from "node:fs";
import { claude, printed, temporaryHome } from "@backtrail/testing/cli";
import { expect, test } from "vitest";

test("stats shows history, and the commands that recalled it", async () => {
  const home = temporaryHome(claude("s1").turn("Find the walrus"));
  await printed(home, "search", "walrus");
  await printed(home, "search", "narwhal");
  await printed(home, "context", "s1");
  const text = await printed(home, "stats");
  expect(text).toMatch(/^\[backtrail:recall\] 1 session · 1 turn.*^shop +1 +1.*^claude .*^2026-03-01 /ms);
  expect(text).toMatch(/3 calls · 3 by cli.*1 searched, then opened.*^search +2 +0\.5 +50%.*^walrus +1$/ms);
});

test("a focus with nothing to tell counts as empty", async () => {
  const home = temporaryHome(claude("s1").turn("Find the walrus"));
  for (const project of ["shop", "blog"]) await printed(home, "focus", project);
  expect(await printed(home, "stats")).toMatch(/^focus +2 +0\.5 +50%/m);
});

test("a search of the demo is not logged", async () => {
  const home = temporaryHome();
  await printed(home, "search", "retry", "--demo");
  expect(existsSync(home.data)).toBe(false);
});
