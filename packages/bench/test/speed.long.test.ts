import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { temporaryFolder } from "@backtrail/testing/temporary";
import { expect, test } from "vitest";
import { generateHistory } from "../src/history/generate.js";
import { transcriptsIn } from "../src/speed/files.js";

const entry = fileURLToPath(new URL("../dist/speed.js", import.meta.url));
const bench = (...args) =>
  spawnSync(process.execPath, [entry, ...args], { env: { PATH: process.env.PATH }, encoding: "utf8" });

test("a tiny run takes every measure", () => {
  const { status, stdout, stderr } = bench(
    ..."--mb 6 --runs 1 --transcript-mb 1 --turns 60 --observations 400 --sessions 20 --json".split(" "),
  );
  expect(status, stderr).toBe(0);
  const rows = JSON.parse(stdout).sections.flatMap((section) => section.rows);
  const values = Object.fromEntries(rows.map(({ id, value }) => [id, value]));
  // Ripgrep and Chromium need not be installed.
  const unmeasured = rows.filter(
    ({ id, value }) => value === null && !/^(?:search-ripgrep|explorer)/.test(id),
  );
  expect(unmeasured).toEqual([]);
  expect(Object.keys(values)).toEqual(
    expect.arrayContaining(["search-ripgrep", "sessions", "focus", "hook"]),
  );
  expect(values).toMatchObject({ needles: 100, echo: 0 });
}, 600_000);

test("a home's transcripts are measured in a copy, and its credentials stay behind", () => {
  const [home, keep] = [temporaryFolder(), temporaryFolder()];
  generateHistory(home, { mb: 2 });
  writeFileSync(join(home, ".claude/.credentials.json"), "{}");
  const before = transcriptsIn(home);
  const { status, stdout, stderr } = bench(
    ...["--history", home, "--keep", keep],
    ..."--runs 1 --only index,search,append --json".split(" "),
  );
  expect(status, stderr).toBe(0);
  const [section, ...others] = JSON.parse(stdout).sections;
  expect(others).toEqual([]);
  expect(section.rows.find(({ id }) => id === "index").target).toEqual({ atMost: 3 });
  expect(section.queries[0].hits).toBeGreaterThan(0);
  expect(transcriptsIn(home)).toEqual(before);
  expect(readdirSync(join(keep, "real/home/.claude"))).toEqual(["projects"]);
}, 600_000);

test("an unknown measure is wrong usage", () => {
  expect(bench("--only", "serch")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not "serch"'),
  });
});
