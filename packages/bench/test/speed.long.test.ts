import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const entry = fileURLToPath(new URL("../dist/speed.js", import.meta.url));
const bench = (...args) =>
  spawnSync(process.execPath, [entry, ...args], { env: { PATH: process.env.PATH }, encoding: "utf8" });

test("a tiny run takes every measure", () => {
  const { status, stdout, stderr } = bench(
    ..."--mb 6 --runs 1 --transcript-mb 1 --turns 60 --observations 400 --json".split(" "),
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

test("an unknown measure is wrong usage", () => {
  expect(bench("--only", "serch")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not "serch"'),
  });
});
