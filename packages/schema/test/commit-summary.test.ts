import { formatCommitSummary, parseCommitSummary } from "@backtrail/schema";
import { expect, test } from "vitest";

test.each([
  { hash: "4be81c7", subject: "Round once", files: ["a.ts", "src/b c.ts"] },
  { hash: "4be81c7", subject: "", files: [] },
  { hash: "", subject: "Undo Commit 91c0de4: it broke", files: [] },
  { hash: "4be81c7", subject: "Print a | files: b", files: ["a.ts"] },
])("reads back the summary of %j", (commit) => {
  expect(parseCommitSummary(formatCommitSummary(commit, "fix"))).toEqual(commit);
});

test.each([
  ["Commit", "", "", []],
  ["shop: Commit 4be81c7aa: Round once | files: a.ts, b.ts", "4be81c7aa", "Round once", ["a.ts", "b.ts"]],
  ["Commit the lockfile", "", "Commit the lockfile", []],
])("reads %j as others write it", (summary, hash, subject, files) => {
  expect(parseCommitSummary(summary)).toEqual({ hash, subject, files });
});
