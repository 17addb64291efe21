import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { temporaryFolder } from "@backtrail/testing/temporary";
import { expect, test } from "vitest";
import { generateHistory } from "../src/index.js";
import { transcriptsIn } from "../src/speed/files.js";

function generate(options) {
  const home = temporaryFolder();
  const history = generateHistory(home, { now: new Date("2026-12-01"), ...options });
  const files = transcriptsIn(home).map(({ path }) => [relative(home, path), readFileSync(path, "utf8")]);
  return { ...history, files: files.sort() };
}

test("a seed decides the bytes", () => {
  const { files } = generate({ mb: 1 });
  expect(generate({ mb: 1 }).files).toEqual(files);
  expect(generate({ mb: 1, seed: 2 }).files[0][0]).not.toBe(files[0][0]);
});

test("each needle is in its own session only, and the echoed word in every session", () => {
  const { files, needles, echoed, sessions, bytes } = generate({ mb: 10 });
  const holders = (word) => files.filter(([, text]) => text.includes(word)).map(([path]) => path);
  expect(bytes).toBeGreaterThanOrEqual(10e6);
  expect(needles.length).toBeGreaterThan(0);
  for (const { needle, sessionId } of needles)
    expect(new Set(holders(needle).map((path) => path.includes(sessionId)))).toEqual(new Set([true]));
  expect(holders(echoed)).toHaveLength(sessions);
});
