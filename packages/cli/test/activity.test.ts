import { withoutRecall } from "@backtrail/schema";
import { claude, cli, Home, isWindows, json, lastCommand, printed, shell } from "@backtrail/testing/cli";
import { connect } from "@backtrail/testing/mcp";
import { afterAll, expect, onTestFinished, test } from "vitest";

const ODD = 'we"b\x1b[31m';
const on = (day, project) =>
  claude(`s${day}-${project.length}`, { cwd: `/work/${project}`, at: Date.UTC(2026, 0, 1 + day, 12) }).prompt(
    `${project} ${day}`,
  );
const home = new Home().save(
  ...Array.from({ length: 12 }, (_, day) =>
    day < 4 ? [on(day, "shop"), on(day, ODD)] : on(day, "notes"),
  ).flat(),
  on(12, "shop")
    .run("npm run deploy", "Error: the bucket assets-17 is locked", 1)
    .tool(
      "Edit",
      { file_path: "/work/shop/site.json", old_string: "lock: true", new_string: "lock: false" },
      "ok",
    )
    .run("npm run deploy", "ok")
    .reply("The lock was on."),
);
afterAll(() => home.dispose());

test("related prints shared days and G², between the recall markers", async () => {
  const text = await printed(home, "related", "shop");
  expect(text).toMatch(/Related to shop, .* 5 of 13 days\n {2}we"b {2}4 shared days {2}G²=11\.04\n/);
  expect(withoutRecall(text).trim()).toBe("");
  expect(await json(home, "related", "shop")).toMatchObject({
    project: "shop",
    related: [{ k: 4, llr: 11.04 }],
  });
});

test("maneuvers --signal prints the command with its directory and ref", async () => {
  expect(await printed(home, "maneuvers", "--signal", "deploy")).toMatch(
    /deploy, run by shop \(1 session\)\n {2}\$ npm run deploy\n {4}in \/work\/shop · 2026-01-13 · backtrail:\/\/s12-4\/turn\/0\//,
  );
});

test("the graph is printed as tables and as DOT", async () => {
  expect(await printed(home, "cooccurrence")).toMatch(/shop \+ we"b {2}k=4/);
  const dot = await printed(home, "cooccurrence", "--dot");
  expect(dot).toMatch(/^\/\/ .*\ngraph cooccurrence \{\n.*label="we\\"b".* -- /s);
  expect(await cli(home, ["cooccurrence", "--top", "0"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--top"),
  });
});

test.skipIf(isWindows)("fix reads a pipe, and ends with a command that opens the passing run", async () => {
  const { stdout } = await shell(
    home,
    "printf 'deploying\\nError: the bucket assets-99 is locked\\n' | backtrail fix -",
  );
  expect(stdout).toMatch(
    /Changed site\.json\n +- lock: true\n +\+ lock: false\n {2}Passed {2}npm run deploy .*\n {2}Result +fixed/,
  );
  expect((await shell(home, lastCommand(stdout))).stdout).toContain("The lock was on.");
});

test("an error that was never seen leads to search", async () => {
  expect(lastCommand(await printed(home, "fix", "--- FAIL: TestQuota"))).toBe(
    "backtrail search -- '--- FAIL: TestQuota'",
  );
});

test("an agent gets fixes, and a project's maneuvers and relatives", async () => {
  const server = await connect(home);
  onTestFinished(server.close);
  expect(await server.call("fix", { error: "the bucket assets-3 is locked" })).toContain("+ lock: false");
  expect(await server.call("maneuvers", { project: "shop" })).toMatch(/\$ npm run deploy.*Related to shop/s);
  expect(await server.refusal("fix", { error: " " })).toContain("not empty");
});
