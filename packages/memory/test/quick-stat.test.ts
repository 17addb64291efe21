import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { quickMatcher } from "../src/ingest/refresh/quick-stat.js";

test("the quick check of a file is for Node 20 alone, and there agrees with statSync", () => {
  const matches = quickMatcher();
  expect(matches !== null).toBe(process.version.startsWith("v20.") && process.platform !== "win32");
  if (!matches) return;
  const folder = mkdtempSync(join(tmpdir(), "backtrail-stat-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "缓存.jsonl");
  writeFileSync(path, "{}\n");
  const { size, mtimeMs, ino } = statSync(path);
  expect(matches(path, size, mtimeMs, ino)).toBe(true);
  expect(matches(path, size + 1, mtimeMs, ino)).toBe(false);
  expect(matches(path, size, mtimeMs + 1, ino)).toBe(false);
  expect(matches(path, size, mtimeMs, ino + 1)).toBe(false);
  expect(matches(join(folder, "gone"), size, mtimeMs, ino)).toBe(false);
  expect(matches(join(path, "below a file"), size, mtimeMs, ino)).toBe(false);
});
