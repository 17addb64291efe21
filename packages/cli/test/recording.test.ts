import { cli, isWindows, printed, shell, temporaryHome } from "@backtrail/testing/cli";
import { expect, test } from "vitest";

test("log takes flags, and what it adds is found", async () => {
  const home = temporaryHome();
  const said = await printed(
    home,
    "log",
    "--type",
    "custom_deploy",
    "--summary",
    "Shipped zorblax",
    "--project",
    "shop",
  );
  expect(said).toMatch(/^Logged custom_deploy evt-\w+ in shop\.\n$/);
  expect(await printed(home, "search", "zorblax", "--project", "shop")).toContain("Shipped zorblax");
  expect(await cli(home, ["log"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--summary must be given"),
  });
});

test.skipIf(isWindows)("log reads standard input, names a bad line and fails", async () => {
  expect(
    await shell(temporaryHome(), `printf '%s\\n' '{"summary":"a"}' oops '{"summary":"b"}' | backtrail log`),
  ).toMatchObject({
    status: 1,
    stdout: "Logged 2 events.\n",
    stderr: expect.stringContaining("Line 2 was not logged"),
  });
});

test("an import says what it added, or would add", async () => {
  const home = temporaryHome().write("old.jsonl", [{ summary: "a" }]);
  const run = (...flags) => printed(home, "import", "cartographer", "old.jsonl", ...flags);
  expect(await run("--dry-run")).toBe(`Would add 1 event from ${home.at("old.jsonl")}.\n`);
  expect(await run()).toContain("Added 1 event ");
  expect(await run()).toMatch(/^Added 0 events .* Already there: 1\.\n$/);
  expect(await printed(home, "import", "git")).toContain("Found no commits");
});
