import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { temporaryFolder } from "@backtrail/testing/temporary";
import { expect, test } from "vitest";

const script = fileURLToPath(new URL("./summary.mjs", import.meta.url));
const READS_SHARED = 'test.skipIf(!existsSync("../shared"))';

test.each([
  { name: "a clean run", tests: ["passed", "passed"], want: "2 passed, 0 failed" },
  { name: "a failed test", tests: ["passed", "failed"], exit: 1, want: "1 passed, 1 failed" },
  { name: "a skipped test", tests: ["passed", "skipped"], want: "1 passed, 1 failed" },
  { name: "a test to do", tests: ["passed", "todo"], want: "1 passed, 1 failed" },
  {
    name: "a skip without data",
    tests: ["passed", "skipped"],
    source: READS_SHARED,
    want: "1 passed, 0 failed",
  },
  {
    name: "a skip although the data is there",
    tests: ["passed", "skipped"],
    source: READS_SHARED,
    hasShared: true,
    want: "1 passed, 1 failed",
  },
  { name: "a file that does not load", tests: [], file: "failed", exit: 1, want: "0 passed, 1 failed" },
  { name: "an error outside all tests", tests: ["passed"], exit: 1, want: "1 passed, 1 failed" },
  { name: "a lint error, so no report", exit: 1, want: "0 passed, 1 failed" },
  { name: "a run of no test", tests: [], want: "0 passed, 1 failed" },
  { name: "two clean checks", tests: ["passed"], others: ["clean"], want: "2 passed, 0 failed" },
  {
    name: "a failure before a clean check",
    tests: ["failed"],
    others: ["clean"],
    want: "1 passed, 1 failed",
  },
  { name: "a check that never started", tests: ["passed"], others: ["absent"], want: "1 passed, 1 failed" },
])("CI sums up $name", ({ tests, file = "passed", source = "", exit = 0, hasShared, others = [], want }) => {
  const folder = temporaryFolder();
  const write = (name, text) => writeFileSync(join(folder, name), text);
  const report = (status, results) =>
    JSON.stringify({
      testResults: [
        {
          name: "a.test.ts",
          status,
          assertionResults: results.map((status) => ({ status, fullName: "it" })),
        },
      ],
    });
  write("a.test.ts", source);
  if (hasShared) mkdirSync(join(folder, "shared"));
  if (tests) write("first.json", report(file, tests));
  write("first.status", `${exit}\n`);
  write("clean.json", report("passed", ["passed"]));
  write("clean.status", "0\n");

  const { status, stdout } = spawnSync(process.execPath, [script, "--shared", "shared", "first", ...others], {
    cwd: folder,
    encoding: "utf8",
  });
  expect(stdout.trimEnd().split("\n").at(-1)).toBe(want);
  expect(status).toBe(want.endsWith(" 0 failed") ? 0 : 1);
});
